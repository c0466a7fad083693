package reports

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/patterns"
)

const stakeHeading = "At stake"

// ranking orders the differences of a stack by their size. It keeps money apart from other numbers,
// or a gap between two account numbers would outrank every amount.
type ranking struct {
	*stack
	stakes map[*comparison]patterns.Stakes
}

func (s *stack) ranking() *ranking {
	r := &ranking{s, map[*comparison]patterns.Stakes{}}
	for _, c := range s.tables {
		r.stakes[c] = patterns.StakesOf(c.Result)
	}
	return r
}

// ranked is a difference, which comes before those of a lesser weight.
type ranked struct {
	spot
	weight float64
}

func (r *ranking) stake(at *cursor) (amount table.Value, column int) {
	return r.stakes[at.of].Of(at.inspector, at.Difference)
}

// stakeFields show what a difference is ranked by.
func (r *ranking) stakeFields() []field {
	return []field{
		cellField(stakeHeading, func(at *cursor) output.Cell {
			amount, _ := r.stake(at)
			return amountCells(amount)[0]
		}).as(gapRole),
		textField("Amount in", func(at *cursor) string {
			amount, column := r.stake(at)
			if len(amount.Text) == 0 || at.Kind.OfCell() || at.result.Columns[column].Item {
				return ""
			}
			return at.result.Columns[column].Name
		}),
	}
}

// split sorts the differences that pass a test into three lists. Those without a size take turns
// by column, so that the start of their list shows every column.
func (r *ranking) split(keep test) (amounts, numbers, others []ranked) {
	type place struct {
		table, column int
		kind          compare.Kind
	}
	turns := map[place]int{}
	at := new(cursor)
	for spot := range r.spots() {
		c := r.tables[spot.table]
		if !keep(c, spot.position) {
			continue
		}
		c.move(at, spot.position)
		if amount, _ := r.stake(at); len(amount.Text) > 0 {
			amounts = append(amounts, ranked{spot, sizeOf(amount.Text)})
		} else if gap := at.gap().Text; len(gap) > 0 {
			numbers = append(numbers, ranked{spot, sizeOf(gap)})
		} else {
			own := place{spot.table, at.Column, at.Kind}
			turns[own]++
			others = append(others, ranked{spot, -float64(turns[own])})
		}
	}
	return amounts, numbers, others
}

func sizeOf(number []byte) float64 {
	size, _ := strconv.ParseFloat(string(number), 64) // one that is out of range gives infinity
	return math.Abs(size)
}

// sections list the largest of the differences that pass a test, and count the rest. subject says which those are.
func (r *ranking) sections(subject string, keep test, fields []field) (sections []Section) {
	amounts, numbers, others := r.split(keep)
	add := func(name string, list []ranked) {
		if len(list) > 0 {
			sections = append(sections, r.section(name, list, fields))
		}
	}
	add(subject+" in amounts, largest first", amounts)
	add(subject+" in other numbers, largest first", numbers)
	if sections != nil {
		subject += " without a size"
	}
	add(subject, others)
	return sections
}

func (r *ranking) section(name string, list []ranked, fields []field) Section {
	slices.SortFunc(list, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), a.table-b.table, a.position-b.position)
	})
	first := &stack{shape: r.shape, tables: r.tables}
	for _, one := range list[:min(len(list), signingRows)] {
		first.sequence = append(first.sequence, one.spot)
	}
	s := sectionOf(first.filledFields(fields), first.listing(name, everyOne), r.lead())
	s.beyond = len(list) - len(first.sequence)
	return s
}

// filledFields leaves out the fields of our own that no listed difference has anything in.
func (s *stack) filledFields(fields []field) []field {
	at := new(cursor)
	return slices.DeleteFunc(slices.Clone(fields), func(f field) bool {
		if f.role == dataRole || f.role == keyRole {
			return false
		}
		for c, i := range s.where(everyOne) {
			c.move(at, i)
			if len(f.cell(at).Text) > 0 {
				return false
			}
		}
		return true
	})
}
