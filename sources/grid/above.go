package grid

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Top is the first filled rows of a file or sheet, divided at the header.
type Top struct {
	Titles []Row
	// Header has no cells if there is to be none.
	Header Row
	// Body is the first rows of data.
	Body []Row

	// stacked are the rows that Header was joined from, if there are several.
	stacked []Row
}

// SplitTop divides the first filled rows at what FindHeader returned.
func SplitTop(sample []Row, header int) Top {
	if header < 0 {
		return Top{Body: sample}
	}
	return Top{Titles: sample[:header], Header: sample[header], Body: sample[header+1:]}
}

// Account gives a table of one part its layout, all that stands above its data, and the notes on that.
func (top Top) Account(t *table.Table, o Options) {
	part := t.Parts[0]
	part.Layout = top.layout(part.Fields, o)
	t.Notes = append(t.Notes, top.secondTableNotes(part, o)...)
	if o.HeaderRow > 0 {
		above := LeftOut{Setting: "header_row"}
		for _, title := range top.Titles {
			above.Add(title.Written(part.Separator))
			above.Keep(title)
		}
		above.SetAside(t, table.Titles)
		t.Notes = append(t.Notes, above.Notes(part.Origin)...)
		return
	}
	if o.NoHeader {
		return
	}
	if len(top.Titles) > 0 {
		above := note.Inform("title-rows", "%s above the header: %s",
			words.Count(len(top.Titles), "title row"), words.QuoteAll(setAside(t, table.Titles, top.Titles)))
		t.Notes = append(t.Notes, above.At(part.Origin.String()))
		top.doubtRecords(t, o)
	}
	if len(top.Header.Cells) > 0 {
		top.accountForHeader(t, o)
		return
	}
	first := top.Body[0]
	line := fmt.Sprint(first.Line)
	none := note.Inform("no-header", "%s was taken for data, so there is no header and the columns are A, B, C...; "+
		"if it is the header, use %s", words.Quote(first.Written(part.Separator)), o.Advice("header-row", line))
	t.Notes = append(t.Notes, none.Offering("header-row", line).At(part.Origin.At(first.Line)))
}

// doubtRecords doubts the titles, just set aside, that look like rows of the table.
func (top Top) doubtRecords(t *table.Table, o Options) {
	if len(top.Header.Cells) == 0 {
		return
	}
	lines := t.Outside[len(t.Outside)-len(top.Titles):]
	records := top.records()
	header := fmt.Sprint(top.Header.Line - max(0, len(top.stacked)-1))
	for i, title := range top.Titles {
		if title.isRecord(records) {
			lines[i].Doubt = "looks like a row of data above the header; to leave it out, use " + o.Advice("header-row", header)
		}
	}
}

// accountForHeader has a header compared as a line too, where pairing columns by
// name, whatever their order and case, could hide a difference.
func (top Top) accountForHeader(t *table.Table, o Options) {
	part := t.Parts[0]
	line := top.Header.outside(part, table.FirstRow, table.FirstRow)
	switch {
	case top.headerLooksLikeData(o.Expect):
		doubt := note.Warn("header-like-data", "%s looks like data and was taken for the header; if it is data, use %s; "+
			"if it is the header, %s",
			words.Quote(top.Header.Written(part.Separator)),
			o.Advice("no-header", "true"), o.Advice("header-row", fmt.Sprint(top.Header.Line)))
		doubt = doubt.Offering("no-header", "true").Offering("header-row", fmt.Sprint(top.Header.Line))
		t.Notes = append(t.Notes, doubt.At(line.Place.String()))
	case top.titleMayBeHeader(o.Expect), top.upperRowMayBeHeader(o.Expect):
	case top.titleHeadsColumns():
		// These are names for sure, so only their order counts.
		for i, name := range line.Cells {
			line.Cells[i] = table.FoldName(name)
		}
	default:
		return
	}
	t.Outside = append(t.Outside, line)
}

// outside returns the row with its cells counted from the table's first column.
// What stands to the left of that column joins the cell above it.
func (r Row) outside(part *table.Part, group, name string) table.Outside {
	r.Cells = slices.Clone(r.Cells)
	for i := range r.Cells {
		if amount, shown := r.amounts[i]; shown {
			r.Cells[i] = amount
		}
	}
	margin := 1
	if len(part.Fields) > 0 {
		margin = min(part.Fields[0]+1, len(r.Cells))
	}
	first := Row{Cells: r.Cells[:margin]}.text()
	return table.Outside{
		Group: group,
		Name:  name,
		Cells: slices.Concat([]string{first}, r.Cells[margin:]),
		Place: table.Place{Origin: part.Origin, Line: r.Line},
	}
}

func (r Row) text() string {
	return strings.Join(slices.DeleteFunc(slices.Clone(r.Cells), func(cell string) bool { return cell == "" }), " ")
}
