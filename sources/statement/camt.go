package statement

import (
	"bytes"
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/nested"
	"github.com/tieout-dev/tieout/sources/xmlfeed"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// camtParser walks the elements around the entries. Its paths start at the
// message, and call a statement Stmt in all three kinds of message.
type camtParser struct {
	out       *writer
	scanner   *xmlscan.Scanner
	flattener *xmlfeed.Flattener
	entries   camtEntries
	// The messages have an envelope of their own, so that they compare whatever wraps them.
	messages, wrapper *nested.Envelope
	// messageName and rootName are those of the first message and of the document's root.
	messageName, rootName string

	account camtAccount
	balance camtBalance
	// interims are the statement's first and latest interim balances.
	interims []*Balance
}

// camtAccount is what a statement says about its account besides the number.
type camtAccount struct{ currency, owner string }

// camtBalance is the texts of the balance being read.
type camtBalance struct{ code, subtype, amount, currency, direction, date string }

const (
	messagePath   = "message"
	statementPath = messagePath + "/Stmt"
	accountPath   = statementPath + "/Acct"
	balancePath   = statementPath + "/Bal"
	// longestPath bounds the work for each value.
	longestPath = 4096
)

var errLongPath = errors.New("the names of nested elements come to more than the limit of 4 KiB; check the file")

func isCamtMessage(name string) bool {
	name = strings.TrimSuffix(name, "V01")
	return name == "BkToCstmrStmt" || name == "BkToCstmrAcctRpt" || name == "BkToCstmrDbtCdtNtfctn"
}

func parseCamt(text *cursor, out *writer) error {
	p := &camtParser{out: out, scanner: xmlscan.New(text), messages: nested.NewEnvelope(), wrapper: nested.NewEnvelope()}
	p.flattener = xmlfeed.NewFlattener(p.scanner, out.rows)
	p.entries = camtEntries{out: out, roles: map[*nested.Field]camtRole{}}
	_, err := p.content("", p.wrapper)
	if fault := p.scanner.Err(); fault != nil {
		return fault
	}
	text.line = p.scanner.Line()
	out.tells = table.TellsAbsent
	out.keep(p.messageName, p.messages)
	out.keep(p.rootName, p.wrapper)
	return err
}

// content walks what is inside an element, and reports whether it has no children.
// Its text is then still the scanner's.
func (p *camtParser) content(path string, envelope *nested.Envelope) (leaf bool, err error) {
	for leaf = true; err == nil; leaf = false {
		token := p.scanner.Next()
		mixed := token == xmlscan.Start || token == xmlscan.End && !leaf
		if mixed && len(bytes.TrimSpace(p.scanner.Text())) > 0 {
			envelope.AddAt("text()", p.scanner.Text(), p.scanner.Line())
		}
		if token != xmlscan.Start {
			return leaf, p.scanner.Err()
		}
		err = p.child(path, envelope)
	}
	return false, err
}

// child walks the element just started.
func (p *camtParser) child(parent string, envelope *nested.Envelope) error {
	name, line := string(p.scanner.Name()), p.scanner.Line()
	path := parent + "/" + name
	p.rootName = cmp.Or(p.rootName, name)
	switch {
	case len(path) > longestPath:
		return errLongPath
	case envelope == p.wrapper && isCamtMessage(name):
		p.messageName = cmp.Or(p.messageName, name)
		return p.element(messagePath, p.messageName, p.messages)
	case parent == messagePath && (name == "Stmt" || name == "Rpt" || name == "Ntfctn"):
		return p.statement(name, line)
	case path == statementPath+"/Ntry":
		p.out.begin()
		if err := p.flattener.Record(name); err != nil {
			return err
		}
		return onLine(line, p.entries.finish(line, p.account))
	case path == balancePath:
		p.balance = camtBalance{}
		if err := p.element(path, name, envelope); err != nil {
			return err
		}
		return onLine(line, p.keepBalance(line))
	}
	return p.element(path, name, envelope)
}

// element puts all of the element just started in an envelope, but for any entries.
func (p *camtParser) element(path, name string, envelope *nested.Envelope) error {
	line := p.scanner.Line()
	envelope.Enter(name)
	defer envelope.Leave()
	leave := p.flattener.Enter(func(attribute, value []byte) {
		step := "@" + string(attribute)
		envelope.AddAt(step, value, line)
		p.hear(path+"/"+step, value, line)
	})
	defer leave()
	leaf, err := p.content(path, envelope)
	if leaf && err == nil {
		envelope.Add(p.scanner.Text(), line)
		p.hear(path, p.scanner.Text(), line)
	}
	return err
}

func (p *camtParser) statement(name string, line int) error {
	s := p.out.open(line)
	p.account, p.interims = camtAccount{}, nil
	if err := p.element(statementPath, name, p.messages); err != nil {
		return err
	}
	// The pages of a long statement, and reports within a day, have interim balances at their ends.
	if last := len(p.interims) - 1; s.Closing == nil && last >= 0 {
		s.Closing, p.interims = p.interims[last], p.interims[:last]
	}
	if s.Opening == nil && len(p.interims) > 0 {
		s.Opening = p.interims[0]
	}
	p.out.close()
	return nil
}

// hear notes the values outside the entries that have a meaning here, in any version.
func (p *camtParser) hear(path string, value []byte, line int) {
	text := string(bytes.TrimSpace(value))
	switch path {
	case accountPath + "/Id/IBAN", accountPath + "/Id/Othr/Id", accountPath + "/Id/BBAN",
		accountPath + "/Id/PrtryAcct/Id", accountPath + "/Prxy/Id":
		s := p.out.current()
		s.Account = cmp.Or(s.Account, text)
	case accountPath + "/Ccy":
		p.account.currency = text
	case accountPath + "/Ownr/Nm":
		p.account.owner = text
	case balancePath + "/Tp/CdOrPrtry/Cd", balancePath + "/Tp/Cd":
		p.balance.code = text
	case balancePath + "/Tp/SubTp/Cd":
		p.balance.subtype = text
	case balancePath + "/Amt":
		p.balance.amount = text
	case balancePath + "/Amt/@Ccy":
		p.balance.currency = text
	case balancePath + "/CdtDbtInd":
		p.balance.direction = text
	case balancePath + "/Dt/Dt", balancePath + "/Dt/DtTm":
		p.balance.date = text
	case messagePath + "/GrpHdr/MsgPgntn/LastPgInd", statementPath + "/StmtPgntn/LastPgInd",
		statementPath + "/RptPgntn/LastPgInd", statementPath + "/NtfctnPgntn/LastPgInd":
		if text == "false" || text == "0" {
			p.out.doubt(line, "statement-continues", "this is not the last page; give the source all of the pages")
		}
	}
}

// keepBalance gives the statement the balance that was just read, if it is a booked one.
func (p *camtParser) keepBalance(line int) (err error) {
	s, read := p.out.current(), p.balance
	b := &Balance{Currency: cmp.Or(read.currency, p.account.currency), Interim: read.subtype == "INTM", Line: line}
	switch {
	case read.code == "OPBD", read.code == "PRCD" && s.Opening == nil:
		s.Opening = b
	case read.code == "CLBD":
		s.Closing = b
	case read.code == "ITBD":
		b.Interim = true
		p.interims = append(p.interims[:min(1, len(p.interims))], b)
	default:
		return nil
	}
	if b.Amount, err = camtAmount(read.amount, read.direction); err != nil {
		return err
	}
	b.Date, err = parseDate(time.DateOnly, read.date)
	return err
}

// camtAmount reads an amount that a CdtDbtInd gives its sign. That of a reversal is already the opposite one.
func camtAmount(text, direction string) (apd.Decimal, error) {
	amount, err := parseAmount(text)
	switch {
	case err != nil:
	case amount.Negative:
		err = malformed(text, "an amount without a sign")
	case direction == "DBIT":
		amount.Neg(&amount)
	case direction != "CRDT":
		err = malformed(direction, "CRDT or DBIT, which an amount needs in its CdtDbtInd")
	}
	return amount, err
}
