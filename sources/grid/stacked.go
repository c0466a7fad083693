package grid

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// tallestFound is how many rows a header may have without a setting.
const tallestFound = 3

// Stack is the rows of a sample that make the header, as with Opening above debit and credit.
type Stack struct {
	// First and Last are places in the sample. Both are -1 if there is to be no header.
	First, Last int

	sample []Row
}

// FindStack returns the header's rows, given what FindHeader returned. merged
// are the ranges of a sheet, if they are known.
func FindStack(sample []Row, header int, o Options, merged []workbook.Range) Stack {
	single := Stack{header, header, sample}
	if header < 0 {
		return single
	}
	if o.HeaderRows > 0 {
		return single.grownTo(o)
	}
	for height := tallestFound; height > 1; height-- {
		for first := max(0, header-height+1); first <= header && first+height <= len(sample); first++ {
			s := Stack{first, first + height - 1, sample}
			if (o.HeaderRow == 0 || first == header) && s.isHeader(header, merged) && s.keepsNames(header, o.Expect) {
				return s
			}
		}
	}
	return single
}

// grownTo takes in rows until there are as many as the user said: those above
// that head columns, and then those below.
func (s Stack) grownTo(o Options) Stack {
	for o.HeaderRow == 0 && s.First > 0 && s.Last-s.First+1 < o.HeaderRows {
		above := s.sample[s.First-1]
		if above.Line+1 != s.sample[s.First].Line || len(above.Cells) < 2 || strings.HasSuffix(above.Cells[0], ":") {
			break
		}
		s.First--
	}
	s.Last = min(s.First+o.HeaderRows, len(s.sample)) - 1
	return s
}

// keepsNames reports whether the columns that the user has mentioned are no worse off than under one row.
func (s Stack) keepsNames(header int, expect []string) bool {
	joined, _ := s.joined()
	return joined.names(expect) || !s.sample[header].names(expect)
}

// isHeader reports whether each row needs the one above it to name the columns.
func (s Stack) isHeader(found int, merged []workbook.Range) bool {
	lower := s.sample[s.Last]
	body := withoutRepeats(s.sample[s.Last+1:], s.sample[s.First:s.Last+1])
	for i := s.Last - 1; i >= s.First; i-- {
		upper := s.sample[i]
		if upper.Line+1 != s.sample[i+1].Line || upper.filled() < 2 || upper.hasAmounts() || s.sample[i+1].hasAmounts() {
			return false
		}
		pair := rowPair{upper, lower}
		if !pair.isMerged(merged) && !pair.belongsTogether(body, i >= found) {
			return false
		}
		lower, _ = pair.join()
	}
	return true
}

// withoutRepeats leaves out the rows of a header, which a report may repeat on each page.
func withoutRepeats(body, header []Row) []Row {
	return slices.DeleteFunc(slices.Clone(body), func(row Row) bool {
		return slices.ContainsFunc(header, func(h Row) bool { return slices.Equal(h.Cells, row.Cells) })
	})
}

// joined returns the header as one row, and whether its names say all that its rows do.
func (s Stack) joined() (header Row, whole bool) {
	header, whole = s.sample[s.Last], true
	for _, upper := range slices.Backward(s.sample[s.First:s.Last]) {
		var all bool
		header, all = rowPair{upper, header}.join()
		whole = whole && all
	}
	return header, whole
}

// Top divides the sample at the header.
func (s Stack) Top() Top {
	top := SplitTop(s.sample, s.Last)
	if s.First == s.Last {
		return top
	}
	top.stacked = s.sample[s.First : s.Last+1]
	var whole bool
	// Upper rows that the names do not wholly tell are still compared as lines.
	if top.Header, whole = s.joined(); whole {
		top.Titles = s.sample[:s.First]
	}
	return top
}

// Notes tells of a header of several rows.
func (s Stack) Notes(origin table.Origin, o Options) []note.Note {
	if s.First == s.Last {
		return nil
	}
	header, _ := s.joined()
	names := slices.DeleteFunc(header.Cells, func(name string) bool { return name == "" })
	stacked := note.Inform("header-rows", "rows %d to %d are the header, and name the columns %s",
		s.sample[s.First].Line, header.Line, words.QuoteAll(names))
	if o.HeaderRows == 0 {
		stacked.Text += "; for a header of one row, use " + o.Advice("header-rows", "1")
		stacked = stacked.Offering("header-rows", "1")
	}
	return []note.Note{stacked.At(origin.String())}
}

// rowPair is two rows of a header, one above the other.
type rowPair struct{ upper, lower Row }

// isMerged reports whether a name of the header reaches down through both rows.
func (p rowPair) isMerged(merged []workbook.Range) bool {
	return slices.ContainsFunc(merged, func(m workbook.Range) bool {
		return m.Rows.First == p.upper.Line && m.Rows.Last > m.Rows.First && m.Rows.Last <= p.lower.Line &&
			p.upper.cell(m.Columns.First) != ""
	})
}

// belongsTogether judges by the cells alone, so that a sheet and the CSV saved
// from it agree. It takes more to show that a row which passed for data is none.
func (p rowPair) belongsTogether(body []Row, lowerWasData bool) bool {
	isCaption := func(cell string) bool { return strings.HasSuffix(cell, ":") }
	if p.lower.filled() < 2 || slices.ContainsFunc(p.upper.Cells, isCaption) ||
		slices.ContainsFunc(p.lower.Cells, isPlaceholder) {
		return false
	}
	repeated := p.lower.repeated()
	wide, repeating, alone := 0, 0, 0
	for _, group := range p.groups() {
		switch {
		case p.lower.cell(group.First) == "":
			// With nothing below it, it may be a caption beside the table.
			if slices.ContainsFunc(body, func(r Row) bool { return r.cell(group.First) != "" }) {
				alone++
			}
		case repeated[group.First]:
			repeating++
		case slices.Contains(repeated[group.First:group.Last+1], true):
			return false // a title, which stands above whatever comes first
		}
		if group.Last > group.First || group.First > 0 && p.upper.cell(group.First) == p.upper.cell(group.First-1) {
			wide++
		}
	}
	if alone+repeating == 0 || lowerWasData && wide == 0 {
		return false
	}
	if p.lower.headsFigures(body) {
		return true
	}
	// Above words, or as years above figures, only groups that tell their repeated names apart will do.
	joined, _ := p.join()
	return len(body) > 0 && wide > 1 && repeating > 1 && !slices.Contains(joined.repeated(), true)
}

// groups returns the columns that each upper name stands for: its own, and the
// named ones up to the next upper name.
func (p rowPair) groups() []workbook.Span {
	var groups []workbook.Span
	for first, name := range p.upper.Cells {
		if name == "" {
			continue
		}
		last := first
		for p.lower.cell(first) != "" && p.lower.cell(last+1) != "" && p.upper.cell(last+1) == "" {
			last++
		}
		groups = append(groups, workbook.Span{First: first, Last: last})
	}
	return groups
}

// join puts each upper name before those of its group. A name that is not
// repeated, after a last group of repeated ones, may well stand apart, and is left so.
func (p rowPair) join() (joined Row, whole bool) {
	joined = Row{Line: p.lower.Line, Cells: make([]string, max(len(p.upper.Cells), len(p.lower.Cells)))}
	copy(joined.Cells, p.lower.Cells)
	repeated := p.lower.repeated()
	whole = true
	for _, group := range p.groups() {
		isLast := group.First == len(p.upper.Cells)-1
		for isLast && group.Last > group.First && repeated[group.First] && !repeated[group.Last] {
			group.Last--
			whole = false
		}
		name := p.upper.Cells[group.First]
		for i := group.First; i <= group.Last; i++ {
			// Some programs write a merged name in each of its rows.
			if joined.Cells[i] != name {
				joined.Cells[i] = strings.TrimSpace(name + " " + joined.Cells[i])
			}
		}
	}
	return joined, whole
}

// repeated tells, for each cell, whether it is filled and the row has it again.
func (r Row) repeated() []bool {
	counts := map[string]int{}
	for _, cell := range r.Cells {
		counts[cell]++
	}
	repeated := make([]bool, len(r.Cells))
	for i, cell := range r.Cells {
		repeated[i] = cell != "" && counts[cell] > 1
	}
	return repeated
}
