package htmltable

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/input"
	"github.com/tieout-dev/tieout/sources/workbook"
)

var errCutShort = errors.New("the page ends in the middle of its table; download it again")

// parser follows the tags of a page, and lays what they hold out on a sheet.
type parser struct {
	sheet
	ctx    context.Context
	page   text
	tokens *tokens
	// classes are the number formats that the page's style sheets give, by class.
	classes map[string]workbook.Style
	formats map[string]workbook.Style // by how they are written

	// inline counts the open tables that only arrange the text of one cell.
	inline int
	// unshown is the element whose text is being passed over, if any.
	unshown atom.Atom
	// closesCells is set once a cell has had an end tag, and ended by that of the page.
	closesCells, ended bool

	title                   string
	asksPassword, hasFrames bool
}

func (p *parser) parse(page text, progress *table.Progress) error {
	p.page, p.tokens = page, newTokens(workbook.Stream(p.ctx, page, page.size, progress))
	p.inline, p.unshown, p.closesCells, p.ended = 0, 0, false, false
	for p.tokens.next() {
		if err := p.take(); err != nil {
			return err
		}
	}
	switch err := p.tokens.Err(); {
	case errors.Is(err, html.ErrBufferExceeded):
		return table.ErrCellTooLarge
	case !errors.Is(err, io.EOF):
		return err
	case len(p.grids) > 0 && !p.ended && (p.cell.open && p.closesCells || p.unshown != 0 || len(p.tokens.Raw()) > 0):
		return errCutShort
	}
	for len(p.grids) > 0 {
		if err := p.endTable(); err != nil {
			return err
		}
	}
	return p.endLine()
}

func (p *parser) take() error {
	t := p.tokens
	switch t.kind {
	case html.TextToken:
		p.takeText()
	case html.CommentToken:
		// One that is never closed would hide the rest of the page.
		unclosed := bytes.HasPrefix(t.Raw(), []byte("<!--")) && !bytes.HasSuffix(t.Raw(), []byte("->"))
		if unclosed && t.end == p.page.size {
			return errCutShort
		}
		if data, found := bytes.CutPrefix(t.Raw(), []byte("<![CDATA[")); found {
			p.text.add(bytes.TrimSuffix(data, []byte("]]>")))
		}
	case html.StartTagToken, html.EndTagToken:
		if t.tag != 0 {
			p.unshown = 0
			return p.takeTag(t.kind == html.StartTagToken)
		}
		if t.kind == html.StartTagToken && p.cell.open && t.isStray() {
			p.text.add(t.Raw())
		}
	default:
	}
	if len(p.text.bytes) > table.MaxCellBytes {
		return p.rows.InCell(p.cell.column, table.ErrCellTooLarge)
	}
	return nil
}

func (p *parser) takeText() {
	switch p.unshown {
	case 0:
		if p.tokens.end == int64(len(p.tokens.Raw())) { // Only the first token can have a byte order mark.
			p.text.add(bytes.TrimPrefix(p.tokens.Text(), []byte(input.BOM)))
		} else {
			p.text.add(p.tokens.Text())
		}
	case atom.Style:
		p.readStyleSheet(p.tokens.Text())
	case atom.Title:
		p.title = cmp.Or(p.title, strings.Join(strings.Fields(string(p.tokens.Text())), " "))
	default:
	}
}

func (p *parser) takeTag(starts bool) error {
	switch tag := p.tokens.tag; tag {
	case atom.Td, atom.Th, atom.Tr, atom.Thead, atom.Tbody, atom.Tfoot, atom.Caption:
		return p.takeTablePart(tag, starts)
	case atom.Table:
		return p.takeTable(starts)
	case atom.Br:
		if !p.cell.open {
			return p.endLine()
		}
		p.text.breakLine()
	case atom.P, atom.Div, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Li, atom.Dt, atom.Dd,
		atom.Hr, atom.Pre, atom.Center, atom.Blockquote, atom.Section, atom.Header, atom.Footer:
		if !p.cell.open {
			return p.endLine()
		}
		p.text.separate('\n')
	case atom.Body, atom.Html:
		p.ended = !starts
	case atom.Frameset, atom.Frame:
		p.hasFrames = true
	case atom.Span:
		p.text.spaceRun = starts && bytes.Contains(p.tokens.Raw(), []byte("mso-spacerun"))
	default:
		if starts {
			p.takeOther(tag)
		}
	}
	return nil
}

// takeOther takes the start of an element whose text is not shown, or whose value is an attribute.
func (p *parser) takeOther(tag atom.Atom) {
	switch tag {
	case atom.Script, atom.Style, atom.Title, atom.Noscript, atom.Noframes, atom.Noembed, atom.Iframe:
		if !bytes.HasSuffix(p.tokens.Raw(), []byte("/>")) {
			p.unshown = tag
		}
	case atom.Option:
		if _, chosen := p.attributes()["selected"]; !chosen {
			p.unshown = tag
		}
	case atom.Img:
		// In a row of data it may be a tick or a flag; above those it is a logo.
		if p.cell.open && p.grid().hasRecords {
			p.text.add([]byte(p.attributes()["alt"]))
		}
	case atom.Input:
		p.takeInput(p.attributes())
	default:
	}
}

func (p *parser) attributes() map[string]string {
	all := map[string]string{}
	for name, value := range p.tokens.attributes {
		all[string(name)] = string(value)
	}
	return all
}

func (p *parser) takeInput(attributes map[string]string) {
	switch strings.ToLower(attributes["type"]) {
	case "password":
		p.asksPassword = true
	case "checkbox", "radio":
		_, checked := attributes["checked"]
		p.text.add([]byte(strconv.FormatBool(checked)))
	case "hidden", "submit", "button", "reset", "image":
	default:
		p.text.add([]byte(attributes["value"]))
	}
}

func (p *parser) takeTable(starts bool) error {
	switch {
	case starts && len(p.grids)+p.inline >= table.MaxNesting:
		return table.ErrTooDeep
	case starts && (p.inline > 0 || p.arrangesCell()):
		p.inline++
		p.text.separate('\n')
	case starts:
		return p.startTable()
	case p.inline > 0:
		p.inline--
		p.text.separate('\n')
	case len(p.grids) > 0:
		return p.endTable()
	}
	return nil
}

// arrangesCell reports whether the table that has just started is the content of a
// cell of data, and not a table of its own that another places on the page.
func (p *parser) arrangesCell() bool {
	if !p.cell.open || !p.grid().hasRecords {
		return false
	}
	ahead := newTokens(workbook.Stream(p.ctx, io.NewSectionReader(p.page, p.tokens.end, p.page.size), p.page.size, nil))
	return !ahead.isGrid()
}

func (p *parser) takeTablePart(tag atom.Atom, starts bool) error {
	isCell := tag == atom.Td || tag == atom.Th
	switch {
	case p.inline > 0 && isCell:
		p.text.separate(' ')
		return nil
	case p.inline > 0:
		p.text.separate('\n')
		return nil
	case len(p.grids) == 0 && !starts:
		return nil
	case len(p.grids) == 0: // Some programs write rows and no table around them.
		if err := p.startTable(); err != nil {
			return err
		}
	}
	switch {
	case isCell && starts:
		if err := p.startCell(); err != nil {
			return err
		}
		p.readCellAttributes()
		return p.span()
	case isCell:
		p.closesCells = true
		return p.endCell()
	case tag == atom.Tr && starts:
		return p.startRow(p.isHidden())
	case tag == atom.Tr:
		return p.endRow()
	}
	return p.endSection()
}

func (p *parser) isHidden() bool {
	for name, value := range p.tokens.attributes {
		if string(name) == "hidden" ||
			string(name) == "style" && bytes.Contains(value, []byte("none")) && hiding().Match(value) {
			return true
		}
	}
	return false
}
