package expect

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Figures are those of a delivery that its checks name, in the plain spelling. A run keeps them for the next.
type Figures map[string]string

// digestKey names the figure by which a later delivery is known to be stale.
const digestKey = "digest"

// Past is a delivery of an earlier day.
type Past struct {
	Date    time.Time
	Rows    int
	Figures Figures
	// Failed is set if it left a check open. It is then no standard for the next.
	Failed bool
}

// Delivery is one source on one date, as its checks see it.
type Delivery struct {
	Source   string
	Checks   []Check
	Calendar formula.Calendar
	// Earlier go back from the latest, as far as the checks look.
	Earlier []Past

	// These are set by Measure.
	values map[string]value
	digest string
}

// Counts are a source's rows after its rules, and before them.
type Counts struct {
	Rows, Read int
}

// Status is what came of a check.
type Status uint8

// A check that cannot be evaluated has failed.
const (
	Failed Status = iota
	Passed
	// NotYet is a check against an earlier run, when there is none with its figures.
	NotYet
)

// Outcome is what came of one check.
type Outcome struct {
	Check
	Status Status
	// Saw gives the values that it saw, or says why it could not be evaluated.
	Saw string
}

// Judge evaluates each check, and returns the figures that the next run's may want.
func (d *Delivery) Judge(counts Counts) ([]Outcome, Figures) {
	values := map[string]value{
		string(rows):     plainValue(strconv.Itoa(counts.Rows)),
		string(rowsRead): plainValue(strconv.Itoa(counts.Read)),
	}
	maps.Copy(values, d.values)
	maps.Copy(values, d.staleness())
	var outcomes []Outcome
	for _, c := range d.Checks {
		outcomes = append(outcomes, d.judge(c, values))
	}
	figures := Figures{}
	for key, v := range values {
		if v.lack == "" {
			figures[key] = v.stored()
		}
	}
	if d.digest != "" {
		figures[digestKey] = d.digest
	}
	return outcomes, figures
}

// staleness sets the rows against those of the earlier days. It is nil until one of them has a digest.
func (d *Delivery) staleness() map[string]value {
	if d.digest == "" || !slices.ContainsFunc(d.Earlier, func(p Past) bool { return p.Figures[digestKey] != "" }) {
		return nil
	}
	is, days := plainValue("false"), plainValue("0")
	for _, past := range d.Earlier {
		if past.Figures[digestKey] == d.digest {
			is = plainValue("true")
			// With today's date, a tag is for one day, and does not excuse a feed that stays dead.
			is.remark = fmt.Sprintf("as the rows of %s are those of %s", dayText(d.Calendar.Today), dayText(past.Date))
			days = plainValue(strconv.Itoa(d.Calendar.Between(past.Date, d.Calendar.Today)))
		}
	}
	return map[string]value{string(stale): is, string(staleDays): days}
}

func dayText(date time.Time) string { return date.Format(time.DateOnly) }

// previous returns a figure of the last delivery that left no check open, if that has it.
func (d *Delivery) previous(f figure) (value, bool) {
	at := slices.IndexFunc(d.Earlier, func(p Past) bool { return !p.Failed })
	if at < 0 {
		return value{}, false
	}
	past := d.Earlier[at]
	switch f.kind {
	case date:
		return plainValue(dayText(past.Date)), true
	case rows:
		return plainValue(strconv.Itoa(past.Rows)), true
	}
	text, kept := past.Figures[f.key()]
	return storedValue(text), kept
}

// slots are the values of a formula's names.
type slots []value

// Cell implements formula.Row.
func (s slots) Cell(slot int) (table.Cell, *table.Reading) { return s[slot].cell, s[slot].reading }

var callsToday = words.Pattern(`(?i)\btoday\s*\(`)

func (d *Delivery) judge(c Check, values map[string]value) Outcome {
	names := c.syntax.Names()
	seen := make(slots, len(names))
	var shown, lacks []string
	checkable := true
	for i, f := range c.figures {
		v, known := values[f.key()]
		if f.previous && v.lack == "" {
			v, known = d.previous(f)
		}
		seen[i] = v
		switch {
		case !known:
			checkable = false
		case v.lack == "":
			shown = append(shown, v.describe(names[i]))
		case !slices.Contains(lacks, v.lack):
			lacks = append(lacks, v.lack)
		}
	}
	if callsToday().MatchString(c.String()) {
		shown = append(shown, "today() is "+dayText(d.Calendar.Today))
	}
	if lacks == nil && !checkable {
		return Outcome{Check: c, Status: NotYet}
	}
	outcome := Outcome{Check: c}
	if lacks == nil {
		holds, err := c.test(seen, d.Calendar)
		if err != nil {
			lacks = append(lacks, errors.Unwrap(err).Error()) // without the formula, which is shown anyway
		} else if holds {
			outcome.Status = Passed
		}
	}
	outcome.Saw = cmp.Or(strings.Join(slices.Concat(lacks, shown), "; "), "it is false")
	return outcome
}

func (c Check) test(values slots, calendar formula.Calendar) (bool, error) {
	compiled, err := c.syntax.Compile(formula.Scope{Names: c.syntax.Names(), Calendar: calendar})
	if err != nil {
		return false, err
	}
	return new(formula.Evaluator).Test(compiled, values)
}

func (v value) describe(name string) string {
	text := name + " is " + string(v.cell.Bytes)
	if v.remark != "" {
		text += ", " + v.remark
	}
	return text
}
