package differences

import (
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/choices"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/golden"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// subject is the selected difference with its record. It shares nothing that
// changes, so it can be drawn in the background.
type subject struct {
	*compare.Difference
	review *review.Review
	at     int
	key    draw.Line
	ruling suppress.Ruling
	// differing has the record's cells that differ, by column.
	differing map[int]field
	// ages and golden may be nil.
	ages   *history.Ages
	golden *choices.Golden
}

// field is a column of a record.
type field struct {
	column int
	// difference is nil if the sources agree.
	difference *compare.Difference
	open       bool
}

func (s *Screen) subject(at int) subject {
	d := &s.review.Result.Differences[at]
	sub := subject{
		Difference: d,
		review:     s.review,
		at:         at,
		key:        s.cells.row(at).key,
		ruling:     s.ruling(at),
		differing:  map[int]field{},
		ages:       s.past.ages,
		golden:     s.golden,
	}
	if d.Record == nil {
		sub.key = s.cells.row(at).column
		return sub
	}
	all := d.Record.Differences()
	selected := func(other compare.Difference) bool { return other.Column == d.Column && other.Kind == d.Kind }
	first := at - slices.IndexFunc(all, selected)
	for i := range all {
		// Of a cell's differences, the selected one shows, or else one that is open.
		other, shares := sub.differing[all[i].Column]
		hidden := shares && first+i != at && (other.open || selected(*other.difference))
		if all[i].Kind.OfCell() && !hidden {
			sub.differing[all[i].Column] = field{all[i].Column, &all[i], s.ruling(first + i).Open()}
		}
	}
	return sub
}

// fields returns the record's fields in their order, if there are lines for all.
// Otherwise those that differ come first, and the key, which is in the title, last.
func (sub subject) fields(lines int) []field {
	r := sub.review.Result
	var first, middle, last []field
	for c, column := range r.Columns {
		f, differs := sub.differing[c]
		f.column = c
		switch {
		// The title has what the item columns say, and a row that is missing has no columns of its own to show.
		case !differs && (column.Item || r.Matched() && column.In&sub.Record.In == 0):
		case len(r.Columns) <= lines || differs:
			first = append(first, f)
		case column.Role == compare.Compared || r.WholeRows && column.Role == compare.KeyPart:
			middle = append(middle, f)
		default:
			last = append(last, f)
		}
	}
	return slices.Concat(first, middle, last)
}

// label draws a field's name, after a sign of its state.
func (sub subject) label(f field) draw.Line {
	column := &sub.review.Result.Columns[f.column]
	sign, style := draw.Space(2), theme.Muted
	switch {
	case f.difference != nil && f.open:
		sign = draw.Text(theme.Bad, "≠ ")
		style = theme.Plain
	case f.difference != nil:
		sign = draw.Text(theme.Good, "✓ ")
		style = theme.Plain
	case column.Role == compare.KeyPart && !sub.review.Result.WholeRows:
		sign = draw.Text(theme.Muted, "# ")
	case column.Role == compare.Ignored:
		sign = draw.Text(theme.Muted, "- ")
	case column.Role == compare.Matched:
		sign = draw.Text(theme.Muted, screen.MatchedSign+" ")
	}
	if f.column == sub.Column {
		return sign.Add(theme.Chip, screen.ColumnName(column))
	}
	return sign.Add(style, screen.ColumnName(column))
}

// value draws about most bytes of what a source has in a field.
func (sub subject) value(in *compare.Inspector, f field, source, most int) draw.Line {
	switch {
	case !sub.Record.In.Has(source):
		return draw.Text(theme.Muted, "—")
	case !sub.review.Result.Columns[f.column].In.Has(source) && sub.review.Result.Matched():
		return nil
	case !sub.review.Result.Columns[f.column].In.Has(source):
		return draw.Text(theme.Muted, "no such column")
	case sub.wins(in, f, source):
		value := differingCell(in, f.difference, source, theme.Highlight, most)
		return draw.Join(draw.Text(theme.Warning, golden.Sign+" "), value)
	case f.difference != nil:
		return differingCell(in, f.difference, source, theme.Highlight, most)
	}
	return draw.Value{Bytes: in.Cell(sub.Record, source, f.column).Bytes}.Excerpt(theme.Plain, most)
}

// remark draws what there is to add to a differing value: how far it is from the baseline, its type and its format.
func remark(in *compare.Inspector, f field, source int) draw.Line {
	d := f.difference
	if d == nil || !d.In.Has(source) {
		return nil
	}
	if d.Kind.OfStorage() {
		return storage(in, d, source, theme.Highlight)
	}
	var line draw.Line
	if mayBeNumbers(in, d) {
		baseline := d.Baseline()
		if !in.Value(d.Record, baseline, d.Column).Equal(in.Value(d.Record, source, d.Column)) {
			offset, ok := table.Subtract(in.Value(d.Record, source, d.Column), in.Value(d.Record, baseline, d.Column))
			if ok {
				line = draw.Text(theme.Warning, " "+offset)
			}
		}
	}
	return draw.Join(line, storage(in, d, source, theme.Muted))
}

// where draws the file and line of a source's row, with or without the folder.
func (sub subject) where(source int, whole bool) draw.Line {
	switch {
	case sub.Record.In.Has(source):
	case sub.Kind == compare.KindRejected:
		return nil
	case sub.Record.Differences()[0].Duplicate:
		return draw.Text(theme.Muted, sub.Record.Differences()[0].Presence(source))
	default:
		return draw.Text(theme.Bad, "✗ missing")
	}
	origin, line := sub.Record.Where(source)
	if !whole {
		origin = table.Origin{File: screen.ShortName(origin), Sheet: origin.Sheet}
	}
	return draw.Text(theme.Muted, origin.At(line))
}

// verdict draws the difference's verdict in a few words.
func (sub subject) verdict() draw.Line {
	style := theme.Plain
	if !sub.ruling.Open() {
		style = theme.Good
	}
	return symbolOf(sub.ruling).Add(style, " "+sub.ruling.Verdict())
}

// story tells what is known of the difference: who stands out, and what rules and analysts have said.
func (sub subject) story(width int) []draw.Line {
	var lines []draw.Line
	r := sub.review.Result
	add := func(sign, text draw.Line) {
		lines = append(lines, draw.Hang(sign.Add(theme.Plain, " "), text, width)...)
	}
	if sub.Kind == compare.KindRejected {
		rejection := "Rejected by the rules of " + r.Sources[sub.In.First()].Label() + ": " +
			sub.Record.Rejection.Message()
		add(draw.Text(theme.Bad, "✗"), draw.Text(theme.Plain, rejection))
	}
	if sub.Duplicate {
		surplus := "A duplicate: this key is in " + words.List(r.Labels(sub.In)) + " more often than elsewhere."
		add(draw.Text(theme.Bad, "✗"), draw.Text(theme.Plain, surplus))
	}
	if finding := sub.ruling.Finding; finding != nil {
		add(symbolOf(suppress.Ruling{Finding: finding, Allowed: sub.ruling.Allowed}), found(finding))
		if len(finding.Evidence) > 0 {
			add(draw.Space(1), evidence(finding))
		}
	}
	if entry := sub.ruling.Entry; entry != nil {
		add(symbolOf(sub.ruling), note(entry))
	}
	if held := sub.ruling.Held; held != nil {
		standing := draw.Text(theme.Warning, held.Verdict+" "+held.Standing().Describe()+": ")
		add(screen.StandingSign(held.Standing().State), draw.Join(standing, note(held)))
	}
	if old := sub.ruling.Lapsed; old != nil {
		why := "Values changed; was "
		switch {
		case old.Expired(sub.review.AsOf):
			why = "Expired; was "
		case old.OfTable():
			why = "Other sources have it now; was "
		}
		add(symbolOf(sub.ruling), draw.Join(draw.Text(theme.Warning, why+old.Verdict+": "), note(old)))
		add(draw.Space(1), draw.Text(theme.Muted, "It applied "+old.DescribePin()+"."))
	}
	sub.followUpStory(add)
	if n := sub.Outliers.Len(); n > 0 && sub.Kind.OfCell() {
		outliers := words.List(r.Labels(sub.Outliers)) + words.Pick(n, " is the outlier", " are the outliers")
		others := "; " + words.Number(sub.In.Len()-n) + " sources agree"
		add(draw.Text(theme.Bad, outlierSign), draw.Text(theme.Plain, outliers).Add(theme.Muted, others))
	}
	if sub.golden != nil && sub.Kind == compare.KindValue {
		add(draw.Text(theme.Warning, golden.Sign), golden.Story(sub.golden, r, sub.at))
	}
	if sub.ages != nil {
		add(draw.Text(theme.Muted, "·"), sub.ageStory())
	}
	return lines
}

// found draws what a verdict rule says.
func found(finding *suppress.Finding) draw.Line {
	line := draw.Text(theme.Plain, "Rule "+finding.Rule)
	if finding.Reason != "" {
		line = line.Add(theme.Plain, ": "+finding.Reason)
	}
	if finding.Verdict == suppress.NoProof {
		return line.Add(theme.Warning, "; no evidence was found")
	}
	return line
}

// evidence draws the row that proves a rule, and where it is.
func evidence(finding *suppress.Finding) draw.Line {
	line := draw.Text(theme.Good, "Evidence").Add(theme.Plain, " "+finding.EvidenceFrom)
	for _, part := range finding.Evidence {
		line = draw.Join(line.Add(theme.Muted, "  "+part.Name+" "), draw.Data(part.Text))
	}
	return line
}

func note(entry *suppress.Entry) draw.Line {
	signature := screen.SignatureOf(entry)
	if entry.Scope != suppress.Pinned {
		signature += ", " + entry.Scope.String()
	}
	return draw.Whole(theme.Plain, entry.Reason).Add(theme.Muted, "  "+signature)
}
