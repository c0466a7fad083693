package statement

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"

	"github.com/tieout-dev/tieout/sources/nested"
)

// baiParser reads a file, which has groups, which have accounts, which have entries.
type baiParser struct {
	out      *writer
	envelope *nested.Envelope
	// depth is how many of the three are open.
	depth int
	// width is the length at which the file's lines are full.
	width int
	// date and groupCurrency are the open group's, and currency is the open account's.
	date                    time.Time
	groupCurrency, currency string
	// control is the sum of the account's amounts as they are written, which its trailer repeats.
	control apd.Decimal
}

// The depths at which records stand.
const (
	atTop = iota
	inFile
	inGroup
	inAccount
)

// baiTrailers names the record that ends what is open at each depth.
var baiTrailers = [...]string{
	inFile:    "file trailer, 99",
	inGroup:   "group trailer, 98",
	inAccount: "account trailer, 49",
}

func parseBAI2(text *cursor, out *writer) error {
	p := &baiParser{out: out, envelope: nested.NewEnvelope()}
	if err := eachRecord(text, p.read); err != nil {
		return err
	}
	if p.depth != atTop {
		return cutShort("the file ends without its " + baiTrailers[p.depth])
	}
	out.keep("bai2", p.envelope)
	return nil
}

func (p *baiParser) read(r *baiRecord) error {
	var depth int
	var read func(*baiRecord) error
	switch r.code {
	case fileHeader:
		depth, read = atTop, p.openFile
	case groupHeader:
		depth, read = inFile, p.openGroup
	case accountHeader:
		depth, read = inGroup, p.openAccount
	case detail:
		depth, read = inAccount, p.entry
	case accountTrailer:
		depth, read = inAccount, p.closeAccount
	case groupTrailer:
		depth, read = inGroup, func(r *baiRecord) error { return p.close(r, "total", "accounts", "records") }
	case fileTrailer:
		depth, read = inFile, func(r *baiRecord) error { return p.close(r, "total", "groups", "records") }
	default:
		return malformed(r.code, "the code of a record of BAI2")
	}
	switch {
	case p.depth > depth:
		return cutShort(fmt.Sprintf("a record %s comes before the %s", r.code, baiTrailers[p.depth]))
	case p.depth < depth:
		return cutShort(fmt.Sprintf("a record %s lacks the header that must come before it", r.code))
	}
	return read(r)
}

func (p *baiParser) enter(name string) {
	p.depth++
	p.envelope.Enter(name)
}

// keep puts the next fields of a record in the envelope, and returns them by name.
func (p *baiParser) keep(r *baiRecord, names ...string) map[string]string {
	fields := make(map[string]string, len(names))
	for _, name := range names {
		fields[name] = r.field()
		addText(p.envelope, name, fields[name], r.line)
	}
	return fields
}

// keepRest puts the fields that the standard does not have in the envelope.
func (p *baiParser) keepRest(r *baiRecord) {
	addText(p.envelope, "more", strings.TrimRight(strings.Join(r.rest(), ","), ", "), r.line)
}

func (p *baiParser) openFile(r *baiRecord) error {
	const usualWidth = 80
	p.enter("bai2")
	fields := p.keep(r, "sender", "receiver", "date", "time", "id", "record_length", "block_size", "version")
	p.keepRest(r)
	width, _ := strconv.Atoi(fields["record_length"]) // it may be left out
	p.width = cmp.Or(width, usualWidth)
	return nil
}

func (p *baiParser) openGroup(r *baiRecord) (err error) {
	p.enter("group")
	fields := p.keep(r, "receiver", "originator", "status", "date", "time", "currency", "modifier")
	p.keepRest(r)
	if purpose, found := map[string]string{"2": "deletes", "3": "corrects"}[fields["status"]]; found {
		const format = "this group %s one that was sent before; any entries in it are rows like the others"
		p.out.doubt(r.line, "statement-amends", format, purpose)
	}
	p.groupCurrency = cmp.Or(fields["currency"], "USD")
	p.date, err = baiDate(fields["date"])
	return err
}

// baiDate reads YYMMDD, or the date with its century that some banks write.
func baiDate(text string) (time.Time, error) {
	switch len(text) {
	case 0, len(shortDate):
		return parseDate(shortDate, text)
	case len(longDate):
		return parseDate(longDate, text)
	}
	return time.Time{}, malformed(text, "a date")
}

func (p *baiParser) openAccount(r *baiRecord) error {
	p.enter("account")
	fields := p.keep(r, "number", "currency")
	p.out.open(r.line).Account = fields["number"]
	p.currency = cmp.Or(fields["currency"], p.groupCurrency)
	p.control = apd.Decimal{}
	for !r.done() {
		if code := r.field(); code != "" {
			if err := p.summary(r, code); err != nil {
				return err
			}
		}
	}
	return nil
}

// summary reads a balance or a total in an account's header.
func (p *baiParser) summary(r *baiRecord, code string) error {
	const openingLedger, closingLedger, currentLedger = "010", "015", "030"
	if !isTypeCode(code) {
		return malformed(code, "a type code of three digits")
	}
	p.envelope.Enter(code)
	defer p.envelope.Leave()
	amount, err := p.amount(r.field())
	if err != nil {
		return err
	}
	p.keep(r, "count")
	funds, _, err := readFunds(r)
	addText(p.envelope, "funds", funds, r.line)
	if amount == nil {
		p.envelope.AddAt("amount", nil, r.line)
		return err
	}
	p.envelope.AddAt("amount", []byte(plain(amount)), r.line)
	b := &Balance{Amount: *amount, Currency: p.currency, Date: p.date, Interim: code == currentLedger, Line: r.line}
	switch s := p.out.current(); {
	case code == openingLedger:
		s.Opening = b
	case code == closingLedger, code == currentLedger && s.Closing == nil:
		s.Closing = b
	}
	return err
}

func isTypeCode(code string) bool { return len(code) == 3 && allDigits(code) }

// amount reads one in the account's smallest unit, and counts it for the control total. No text is none.
func (p *baiParser) amount(text string) (*apd.Decimal, error) {
	if text == "" {
		return nil, nil
	}
	amount, err := parseAmount(text)
	if err != nil {
		return nil, err
	}
	add(&p.control, &amount)
	if !strings.Contains(text, ".") {
		amount.Exponent = -decimalsOf(p.currency)
	}
	return &amount, nil
}

// decimalsOf returns the decimals of a currency in ISO 4217.
func decimalsOf(currency string) int32 {
	switch strings.ToUpper(currency) {
	case "BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG", "RWF", "UGX", "UYI", "VND", "VUV",
		"XAF", "XOF", "XPF":
		return 0
	case "BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND":
		return 3
	case "CLF", "UYW":
		return 4
	}
	return 2
}

func (p *baiParser) closeAccount(r *baiRecord) error {
	written, _, _ := strings.Cut(r.texts[0], ",")
	if total, err := parseAmount(strings.TrimSpace(written)); err == nil && total.Cmp(&p.control) != 0 {
		const format = "the account's amounts add up to %s, but its trailer has the control total %s"
		p.out.doubt(r.line, "statement-totals", format, plain(&p.control), plain(&total))
	}
	p.out.close()
	return p.close(r, "total", "records")
}

// close reads a trailer with the given fields.
func (p *baiParser) close(r *baiRecord, names ...string) error {
	var last string
	for _, name := range names {
		last = r.field()
		if number, err := parseAmount(last); err == nil {
			last = plain(&number) // without its padding
		}
		addText(p.envelope, name, last, r.line)
	}
	if r.code == fileTrailer && last == "" {
		return cutShort("the " + baiTrailers[inFile] + ", has no count of records")
	}
	p.keepRest(r)
	p.envelope.Leave()
	p.depth--
	return nil
}
