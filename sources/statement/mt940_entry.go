package statement

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// mtEntry is a :61: field and the fields that follow it.
type mtEntry struct {
	entry
	supplementary string
	// details are the lines of its :86:, which some banks give a tag each.
	details pieces
	// nonSwift is what its :NS: says, which some banks write instead.
	nonSwift details
	// size is that of its other fields.
	size int
}

// mtLine has the value date, the day of booking, the mark, the funds code, the amount and the type.
var mtLine = words.Pattern(`^(\d{6})(\d{4}| {4})?([RE]?[CD])([A-Z])? *(\d+[,.]?\d*)([A-Z][A-Z\d ]{0,3}|$)`)

// beginMTEntry reads a :61: field.
func beginMTEntry(out *writer, lines []string, line int) (*mtEntry, error) {
	first := strings.TrimSpace(lines[0])
	match := mtLine().FindStringSubmatch(first)
	if match == nil {
		return nil, malformed(first, "an entry such as 2401310131D12,50NTRFNONREF")
	}
	amount, err := parseAmount(match[5])
	if err != nil {
		return nil, err
	}
	e := &mtEntry{entry: entry{line: line, amount: &amount}}
	// RC reverses a credit, and so is money out.
	mark := match[3]
	if mark == "D" || mark == "RC" || mark == "ED" {
		amount.Neg(&amount)
	}
	e.reversal = mark[0] == 'R'
	if mark[0] == 'E' {
		e.status = pending
	}
	customer, bank, _ := strings.Cut(first[len(match[0]):], "//")
	e.reference, e.bankReference = given(customer), given(bank)
	e.supplementary = strings.TrimSpace(strings.Join(lines[1:], " "))

	out.begin()
	out.further("customer_reference", e.reference)
	out.further("swift_type", match[6])
	out.further("funds_code", match[4])
	out.further("supplementary", e.supplementary)
	return e, e.setDates(out, match[1], strings.TrimSpace(match[2]))
}

// setDates takes a value date, and the month and day of booking if they are given.
func (e *mtEntry) setDates(out *writer, value, booked string) error {
	valueDate, exact, err := mtDate(value)
	if err != nil {
		return err
	}
	e.date, e.valueDate = valueDate, valueDate
	if booked != "" {
		// The year is that which brings the two dates nearest, as they may lie on both sides of New Year.
		const halfYear = 6
		year, months := valueDate.Year(), twoDigits(booked)-int(valueDate.Month())
		if months > halfYear {
			year--
		} else if months < -halfYear {
			year++
		}
		var bookedExact bool
		if e.date, bookedExact, err = dayOf(year, booked); err != nil {
			return err
		}
		exact = exact && bookedExact
	}
	if !exact {
		out.further("dates_as_written", value+" "+booked)
	}
	return nil
}

// twoDigits reads the start of a text that is known to be digits.
func twoDigits(text string) int {
	n, _ := strconv.Atoi(text[:2])
	return n
}

// mtDate reads six digits, YYMMDD.
func mtDate(digits string) (date time.Time, exact bool, err error) {
	const firstYear = 1969
	year := 1900 + twoDigits(digits)
	if year < firstYear {
		year += 100
	}
	return dayOf(year, digits[2:])
}

// dayOf reads four digits, MMDD. Banks that count 30 days to each month write
// a 30 February, which is read as that month's last day and is not exact.
func dayOf(year int, digits string) (date time.Time, exact bool, err error) {
	month, day := time.Month(twoDigits(digits)), twoDigits(digits[2:])
	last := time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day()
	if month < time.January || month > time.December || day < 1 || day > max(last, 30) {
		return date, false, malformed(digits, "a month and a day")
	}
	return time.Date(year, month, min(day, last), 0, 0, 0, 0, time.UTC), day <= last, nil
}

// add takes a field that follows the :61:.
func (e *mtEntry) add(out *writer, tag string, lines []string) error {
	if tag != "86" {
		text := strings.Join(lines, "\n")
		if e.size += len(text); e.size > table.MaxRowBytes {
			return table.ErrRowTooLarge
		}
		out.further("tag_"+tag, text)
		if tag == "NS" {
			e.nonSwift = nonSwiftDetails(lines)
		}
		return nil
	}
	for _, line := range lines {
		if err := e.details.add([]byte(line)); err != nil {
			return err
		}
	}
	return nil
}

func (e *mtEntry) end(out *writer) error {
	d := readDetails(e.details.texts, e.amount.Negative != e.reversal)
	e.reference = cmp.Or(given(d.reference), e.reference)
	e.party = cmp.Or(d.party, e.nonSwift.party)
	e.text = cmp.Or(d.text, e.nonSwift.text, e.supplementary)
	out.further("party_account", d.account)
	out.further("details", d.whole)
	return out.end(&e.entry)
}
