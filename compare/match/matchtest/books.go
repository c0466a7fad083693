// Package matchtest makes up pairs of books whose true matches are known, to test and score matching.
// The seed decides the entries, and also the language and the layout of each file.
package matchtest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// Trades are the generators, by name. Each takes a seed and a number of events, which give a few lines each.
var Trades = map[string]func(seed uint64, events int) Books{"cards": Cards, "fills": Fills}

// Books are the two sides, left and right.
type Books [2]Book

// A Book is one file.
type Book struct {
	Header string
	Lines  []Line
}

// A Line is one entry of a book, with the truth about it.
type Line struct {
	Text  string // as the file has it
	Cents int    // signed alike on both sides, however the file writes it
	Group int    // shared by the lines of one true match; 0 for a line with no partner
	Kind  string // of event
}

// CSV returns the file.
func (b Book) CSV() string {
	var file strings.Builder
	file.WriteString(b.Header + "\n")
	for _, line := range b.Lines {
		file.WriteString(line.Text + "\n")
	}
	return file.String()
}

// Truth returns a table of the lines that have a partner.
func (b Books) Truth() string {
	var file strings.Builder
	file.WriteString("side,line,group,amount,kind\n")
	for side, name := range []string{"left", "right"} {
		for i, line := range b[side].Lines {
			if line.Group != 0 {
				fmt.Fprintf(&file, "%s,%d,%d,%d,%s\n", name, i+2, line.Group, line.Cents, line.Kind)
			}
		}
	}
	return file.String()
}

// An entry is a line that is yet to be laid out.
type entry struct {
	day   time.Time
	cents int
	cells []any // between the date and the amount: text, or a price
	group int
	kind  string
}

// A desk collects the entries of both books.
type desk struct {
	*rand.Rand
	language int
	sides    [2][]entry
	groups   int
}

func newDesk(seed uint64) *desk {
	return &desk{Rand: rand.New(rand.NewPCG(seed, 0x7ade)), language: int(seed % 4)}
}

// event enters one true match, or a line with no partner if it is given only one.
func (d *desk) event(kind string, left, right []entry) {
	group := 0
	if len(left)+len(right) > 1 {
		d.groups++
		group = d.groups
	}
	for side, entries := range [][]entry{left, right} {
		for _, e := range entries {
			e.group, e.kind = group, kind
			d.sides[side] = append(d.sides[side], e)
		}
	}
}

// books lays both sides out. The headers name the date and then an entry's cells.
func (d *desk) books(left, right string) Books {
	var books Books
	for side, header := range []string{left, right} {
		entries := d.sides[side]
		d.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
		slices.SortStableFunc(entries, func(a, b entry) int { return a.day.Compare(b.day) })
		books[side] = d.layout().book(d.say(header), entries)
	}
	return books
}

// say picks the desk's language from "English|German|French|Spanish".
func (d *desk) say(phrases string) string { return strings.Split(phrases, "|")[d.language] }

func (d *desk) chance(percent int) bool { return d.IntN(100) < percent }

func (d *desk) between(low, high int) int { return low + d.IntN(high-low+1) }

func pick[T any](d *desk, from ...T) T { return from[d.IntN(len(from))] }

// name makes up a proper name.
func (d *desk) name() string {
	return pick(d, "Al", "Bran", "Cor", "Dal", "Es", "Fen", "Gar", "Hol", "Ib", "Jor", "Kel", "Lom", "Mar", "Nor", "Or") +
		pick(d, "", "a", "e", "i", "o", "en", "ar", "is") +
		pick(d, "berg", "court", "dez", "ford", "gnac", "mann", "nez", "rier", "son", "stadt", "ton", "vik")
}

var firstDay = time.Date(2026, time.June, 1, 0, 0, 0, 0, time.UTC)

// businessDaysAfter skips weekends.
func businessDaysAfter(day time.Time, days int) time.Time {
	for days > 0 {
		day = day.AddDate(0, 0, 1)
		if day.Weekday() != time.Saturday && day.Weekday() != time.Sunday {
			days--
		}
	}
	return day
}

func one(day time.Time, cents int, cells ...any) []entry {
	return []entry{{day: day, cents: cents, cells: cells}}
}

func total(entries []entry) int {
	sum := 0
	for _, e := range entries {
		sum += e.cents
	}
	return sum
}
