package statement

import (
	"fmt"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/nested"
)

// ofxParser reads the tags of an OFX file.
type ofxParser struct {
	out      *writer
	envelope *nested.Envelope
	// aggregates are the names of the elements that hold others.
	aggregates map[string]bool
	// open are the aggregates around the tag being read.
	open []string
	// leaf is the name of the value before this tag, whose end tag may be left out.
	leaf string

	// statement is nil outside one, and entry likewise.
	statement *ofxStatement
	entry     *ofxEntry
}

// ofxStatement is what has been learnt about the statement being read.
type ofxStatement struct {
	*Statement
	// depth is the number of aggregates around it.
	depth         int
	currency      string
	balance, asOf string
	balanceLine   int
}

func isOFXStatement(name string) bool {
	return name == "STMTRS" || name == "CCSTMTRS" || name == "INVSTMTRS" || name == "LOANSTMTRS"
}

func isOFXList(name string) bool {
	return name == "BANKTRANLIST" || name == "BANKTRANLISTP" || name == "INVTRANLIST" || name == "LOANTRANLIST"
}

func parseOFX(text *cursor, out *writer) error {
	aggregates, err := aggregatesOf(newCursor(text.ctx, text.file))
	if err != nil {
		return err
	}
	p := &ofxParser{out: out, envelope: nested.NewEnvelope(), aggregates: aggregates}
	p.envelope.Enter("OFX")
	if err := eachTag(text, p.read); err != nil {
		return err
	}
	if len(p.open) > 0 {
		return cutShort(fmt.Sprintf("the file ends without </%s>", p.open[0]))
	}
	out.keep("OFX", p.envelope)
	return nil
}

// aggregatesOf finds the elements that hold others. In SGML an empty value starts just as they
// do, so only an end tag that does not follow its own start tag shows one.
func aggregatesOf(text *cursor) (map[string]bool, error) {
	aggregates := map[string]bool{"OFX": true, "STMTTRN": true}
	var started string
	err := eachTag(text, func(tag *ofxTag) error {
		if tag.closes && tag.name != started || isOFXStatement(tag.name) || isOFXList(tag.name) {
			aggregates[tag.name] = true
		}
		started = ""
		if !tag.closes && !tag.empty {
			started = tag.name
		}
		if len(aggregates) > table.MaxColumns {
			return table.ErrTooManyColumns
		}
		return nil
	})
	return aggregates, onLine(text.line, err)
}

func (p *ofxParser) read(tag *ofxTag) (err error) {
	leaf := p.leaf
	p.leaf = ""
	switch {
	case tag.name == "":
	case tag.closes && tag.name == leaf:
	case tag.closes:
		err = p.close(tag.name)
	case tag.empty:
		p.keepAttributes(tag)
	case tag.text == "" && p.aggregates[tag.name], tag.name == "OFX":
		err = p.enter(tag)
		p.keepAttributes(tag)
	default:
		p.leaf = tag.name
		p.keepAttributes(tag)
		return p.value(tag.name, tag.text, tag.line)
	}
	if err != nil {
		return err
	}
	if len(p.open) == 0 {
		p.header(tag.text, tag.line)
		return nil
	}
	return p.value("text()", tag.text, tag.line)
}

var (
	ofxHeading = words.Pattern(`([A-Z]+)[ \t]*[:=][ \t]*"?([^\s"]*)"?`)
	namespace  = words.Pattern(`(xmlns(:\w+)?|\w+:schemaLocation)="[^"]*"`)
)

// keepAttributes keeps those of a tag, though OFX has none.
func (p *ofxParser) keepAttributes(tag *ofxTag) {
	if tag.attributes == "" {
		return
	}
	text := strings.TrimSpace(namespace().ReplaceAllString(tag.attributes, ""))
	if p.entry != nil {
		p.entry.further("@"+tag.name, text)
	} else {
		addText(p.envelope, "@"+tag.name, text, tag.line)
	}
}

// header keeps the text around the document, but for what only says how it is written down.
func (p *ofxParser) header(text string, line int) {
	if text == "" {
		return
	}
	for _, match := range ofxHeading().FindAllStringSubmatch(text, -1) {
		switch match[1] {
		case "OFXHEADER", "DATA", "VERSION", "ENCODING", "CHARSET", "COMPRESSION":
		default:
			addText(p.envelope, "@"+match[1], match[2], line)
		}
	}
	addText(p.envelope, "text()", strings.Trim(oneLine(ofxHeading().ReplaceAllString(text, "")), framing), line)
}

func (p *ofxParser) parent() string {
	if len(p.open) == 0 {
		return ""
	}
	return p.open[len(p.open)-1]
}

func (p *ofxParser) enter(tag *ofxTag) error {
	if len(p.open) == table.MaxNesting {
		return table.ErrTooDeep
	}
	parent, depth := p.parent(), len(p.open)
	p.open = append(p.open, tag.name)
	switch {
	case tag.name == "STMTTRN" && p.entry != nil && parent != "INVBANKTRAN":
		return cutShort(fmt.Sprintf("the entry from line %d has no </%s>", p.entry.line, p.entry.kind))
	case p.entry != nil:
		return p.entry.enter(tag.name)
	case p.statement != nil && (isOFXList(parent) || tag.name == "STMTTRN"):
		p.entry = beginOFXEntry(p.out, tag, depth)
		return nil
	case tag.name == "STMTTRN":
		return malformed("<STMTTRN>", "within a statement")
	case isOFXStatement(tag.name) && p.statement != nil:
		return cutShort(fmt.Sprintf("the statement from line %d has no end tag", p.statement.Place.Line))
	case isOFXStatement(tag.name):
		p.statement = &ofxStatement{Statement: p.out.open(tag.line), depth: depth}
	}
	// The envelope is in the root from the start, for the sake of the header.
	if depth > 0 {
		p.envelope.Enter(tag.name)
	}
	return nil
}

func (p *ofxParser) close(name string) error {
	if name != p.parent() {
		if len(p.open) == 0 {
			return cutShort(fmt.Sprintf("</%s> has no start tag", name))
		}
		return cutShort(fmt.Sprintf("</%s> comes where </%s> is due", name, p.parent()))
	}
	p.open = p.open[:len(p.open)-1]
	depth := len(p.open)
	if e := p.entry; e != nil {
		if depth > e.depth {
			e.leave()
			return nil
		}
		p.entry = nil
		return onLine(e.line, e.end(p.statement.currency))
	}
	if depth > 0 {
		p.envelope.Leave()
	}
	if p.statement != nil && depth == p.statement.depth {
		return p.closeStatement()
	}
	return nil
}

func (p *ofxParser) value(name, text string, line int) error {
	if text == "" {
		return nil
	}
	if p.entry != nil {
		return p.entry.value(name, text)
	}
	if name == "TRNAMT" && isOFXList(p.parent()) {
		return cutShort("an amount stands in no entry")
	}
	p.envelope.AddAt(name, []byte(text), line)
	s := p.statement
	if s == nil {
		return nil
	}
	switch parent := p.parent(); {
	case name == "CURDEF":
		s.currency = text
	case strings.HasSuffix(name, "ACCTID") && strings.HasSuffix(parent, "ACCTFROM"):
		s.Account = text
	case name == "BALAMT" && parent == "LEDGERBAL":
		s.balance, s.balanceLine = text, line
	case name == "DTASOF" && parent == "LEDGERBAL":
		s.asOf = text
	}
	return nil
}

// closeStatement gives the statement its closing balance. OFX has no opening one.
func (p *ofxParser) closeStatement() (err error) {
	s := p.statement
	p.statement = nil
	if s.balance != "" {
		s.Closing = &Balance{Currency: s.currency, Line: s.balanceLine}
		if s.Closing.Amount, err = ofxAmount(s.balance); err != nil {
			return onLine(s.balanceLine, err)
		}
		// Some banks write zeros for no date. The text is compared whatever it is.
		s.Closing.Date, _ = parseDate(longDate, s.asOf)
	}
	p.out.close()
	return nil
}
