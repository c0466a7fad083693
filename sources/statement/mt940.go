package statement

import (
	"bytes"
	"errors"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/nested"
)

// mtParser reads MT940 and MT942 messages, a field at a time.
type mtParser struct {
	text *cursor
	out  *writer
	// The fields have an envelope of their own, so that they compare whatever wraps them.
	fields, wrapper *nested.Envelope
	// inBlock is set between the {4: of a SWIFT message and its end.
	inBlock bool

	// The field being read has a tag, starts on a line, and has some lines so far.
	tag   string
	line  int
	lines pieces

	// message and entry are nil when none is open.
	message *mtMessage
	entry   *mtEntry
}

// wrappedTime is the rest of a time such as 12:20:15, which looks like a field at the start of a line.
var wrappedTime = words.Pattern(`^:[0-5]\d:[0-5]\d(\D|$)`)

func parseMT940(text *cursor, out *writer) error {
	p := &mtParser{text: text, out: out, fields: nested.NewEnvelope(), wrapper: nested.NewEnvelope()}
	p.fields.Enter("mt940")
	p.wrapper.Enter("swift")
	if err := text.eachLine(p.readLine); err != nil {
		return err
	}
	if err := p.endMessage(false); err != nil {
		return err
	}
	if p.inBlock {
		return errOpenBlock
	}
	if n := len(out.statements); n > 0 && out.current().Closing != nil && out.current().Closing.Interim {
		const format = "the file ends with an interim balance, :62M:, so a page is to follow; give the source all pages"
		out.doubt(out.current().Closing.Line, "statement-continues", format)
	}
	out.keep("mt940", p.fields)
	out.keep("swift", p.wrapper)
	return nil
}

var errOpenBlock = cutShort("a message has no -} at its end")

// cutTag divides a line that starts a field, such as :28C:1/1.
func cutTag(line []byte) (tag string, value []byte, found bool) {
	if len(line) < len(":20:") || line[0] != ':' {
		return "", nil, false
	}
	length := bytes.IndexByte(line[1:min(len(line), len(":28C:"))], ':')
	if length < 2 {
		return "", nil, false
	}
	tag = string(line[1 : 1+length])
	lettered := length == 2 || tag[2] >= 'A' && tag[2] <= 'Z'
	return tag, line[length+2:], tag == "NS" || allDigits(tag[:2]) && lettered
}

func (p *mtParser) readLine(line []byte) error {
	if tag, value, found := cutTag(line); found && !p.continuesTime(line) {
		return p.startField(tag, value)
	}
	if rest, found := p.cutEnd(line); found {
		if err := p.endMessage(true); err != nil {
			return err
		}
		p.inBlock = false
		return p.readWrapper(rest)
	}
	if p.tag == "" || bytes.HasPrefix(line, []byte("{1:")) {
		return p.readWrapper(line)
	}
	return p.lines.add(line)
}

func (p *mtParser) continuesTime(line []byte) bool {
	if p.tag != "86" || p.entry == nil || line[1] > '5' {
		return false
	}
	before := p.lines.texts[len(p.lines.texts)-1]
	return before != "" && allDigits(before[len(before)-1:]) && wrappedTime().Match(line)
}

// cutEnd reports whether a line ends a message, and returns what follows on it.
func (p *mtParser) cutEnd(line []byte) (rest []byte, found bool) {
	line = bytes.TrimSpace(line)
	if rest, found := bytes.CutPrefix(line, []byte("-}")); found {
		return rest, true
	}
	if p.tag == "86" && p.entry != nil && p.message.Opening != nil {
		return nil, false // a closing balance must come first, so this is text
	}
	text := string(line)
	return nil, text == "-" || text == "-XXX" || text == "$" || text == "}" && p.inBlock
}

// readWrapper reads a line between messages: SWIFT's blocks, or a bank's own header.
func (p *mtParser) readWrapper(line []byte) error {
	before, after, opens := bytes.Cut(line, []byte("{4:"))
	if err := p.endMessage(false); err != nil {
		return err
	}
	if opens && p.inBlock {
		return errOpenBlock
	}
	p.inBlock = p.inBlock || opens
	p.keepWrapper(before)
	if tag, value, found := cutTag(after); found {
		return p.startField(tag, value)
	}
	p.keepWrapper(after)
	return nil
}

func (p *mtParser) keepWrapper(text []byte) {
	if len(bytes.Trim(text, " $"+framing)) > 0 {
		addText(p.wrapper, "line", string(text), p.text.line)
	}
}

func (p *mtParser) startField(tag string, value []byte) error {
	if err := p.endField(); err != nil {
		return err
	}
	if m := p.message; m != nil {
		// Some banks start the next page without a :20:.
		isHeading := tag[:2] == "25" || tag[:2] == "28" || tag[:2] == "60"
		if tag == "20" || isHeading && (m.Closing != nil || m.Rows > 0 || p.entry != nil) {
			if err := p.endMessage(true); err != nil {
				return err
			}
		}
	}
	if p.message == nil {
		var account string
		if tag != "20" && len(p.out.statements) > 0 {
			account = p.out.current().Account
		}
		p.message = &mtMessage{Statement: p.out.open(p.text.line)}
		p.message.Account = account
		p.fields.Enter("statement")
	}
	p.tag, p.line = tag, p.text.line
	return p.lines.add(value)
}

// endField takes in the field that has been read, if there is one.
func (p *mtParser) endField() error {
	tag, lines := p.tag, p.lines.texts
	if tag == "" {
		return nil
	}
	p.tag = ""
	defer p.lines.reset()
	if p.entry != nil && !endsEntry(tag) {
		return onLine(p.line, p.entry.add(p.out, tag, lines))
	}
	if err := p.endEntry(); err != nil {
		return err
	}
	if tag != "61" {
		return onLine(p.line, p.statementField(tag, lines))
	}
	if p.message.Closing != nil {
		return onLine(p.line, errors.New("an entry follows the closing balance; get a sound copy of the file"))
	}
	var err error
	p.entry, err = beginMTEntry(p.out, lines, p.line)
	return onLine(p.line, err)
}

// endsEntry reports whether a field is the next entry or belongs to the statement.
func endsEntry(tag string) bool {
	switch tag[:2] {
	case "61", "62", "64", "65", "90", "13", "34":
		return true
	}
	return false
}

func (p *mtParser) endEntry() error {
	if p.entry == nil {
		return nil
	}
	e := p.entry
	p.entry = nil
	e.currency = p.message.currency
	return e.end(p.out)
}
