package reports

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/evidence"
	"github.com/tieout-dev/tieout/jobs/signoff"
)

// Verification answers whether an evidence pack is whole, and its runs repeat.
func Verification(v *evidence.Verification) *Document {
	repeats := Repeats(v.Repeats)
	d := &Document{Title: "Evidence pack", Data: repeats}
	if fault := v.Fault(); fault != nil {
		d.Headline = Headline{Word: "NO", Text: fault.Error(), Failed: true}
	} else {
		n := len(v.Repeats)
		text := words.Count(n, "run") + words.Pick(n, " repeats", " repeat") + " as recorded"
		if open := v.Open(); open > 0 {
			text += ", with " + words.Count(open, "difference") + " open"
		}
		text += "; " + v.SignOff.Standing(nil)
		d.Headline = Headline{Word: "YES", Text: text}
	}
	d.Totals = []output.Total{
		{Name: "result", Value: output.TextCell(strings.ToLower(d.Headline.Word))},
		{Name: "message", Value: output.TextCell(d.Headline.Text)},
	}
	if v.Broken != nil {
		return d
	}
	s := v.SignOff
	d.Title += ": " + s.Job
	d.Subtitle = signOffSubtitle(s)
	packed := fmt.Sprintf("by %s, %s, with tieout %s. It cannot show what changed after that",
		v.PackedBy, moment(v.Packed), v.Release)
	d.Facts = append(stampFacts(s), Fact{"Record", "SHA-256 " + s.Digest()}, Fact{"Packed", packed})
	d.Sections = []Section{{Table: repeats, Lead: 2}}
	d.Totals = append(d.Totals, signOffTotals(s, v.Void)...)
	return d
}

// FullVerification is Verification with the document of the sign-off, made anew from what was signed.
func FullVerification(ctx context.Context, v *evidence.Verification) (*Document, error) {
	brief := Verification(v)
	if v.Broken != nil {
		return brief, nil //nolint:nilerr // that the pack is broken is the answer
	}
	var d *Document
	err := parallel.Contain(ctx, func(ctx context.Context) (err error) {
		d, err = SignOff(ctx, v.History, v.SignOff, signoff.Status{At: v.Packed, Void: v.Void})
		return err
	})
	switch {
	case err != nil && v.Fault() != nil && ctx.Err() == nil:
		return brief, nil
	case err != nil:
		return nil, fmt.Errorf("the pack's sign-off cannot be shown: %w", err)
	}
	d.Title, d.Headline, d.Data, d.Totals = brief.Title, brief.Headline, brief.Data, brief.Totals
	d.Facts = append(d.Facts, brief.Facts[len(brief.Facts)-1])
	d.Sections = append(brief.Sections, d.Sections...)
	return d, nil
}

// Repeats says of each run what it was repeated from, and how that went.
func Repeats(repeats []evidence.Repeat) output.Table {
	var rows [][]output.Cell
	for _, r := range repeats {
		result := output.Cell{Text: []byte("same"), Mark: output.Explained}
		found := integerCell(r.Found)
		var remarks []string
		if r.Fault != nil {
			found = output.Cell{} // a count up to the fault would read as the run's
			result = output.Cell{Text: []byte("not repeated"), Mark: output.Differs}
			remarks = append(remarks, r.Fault.Error())
		}
		if r.Why != "" {
			remarks = append(remarks, r.Why)
		}
		for _, what := range slices.Sorted(maps.Keys(r.Taken)) {
			remarks = append(remarks, "taken as recorded: "+what+" ("+words.Number(r.Taken[what])+")")
		}
		rows = append(rows, []output.Cell{
			dateCell(r.Day.Date),
			integerCell(r.Day.Run.ID),
			result,
			output.TextCell(string(r.Basis)),
			found,
			output.TextCell(strings.Join(remarks, "; ")),
		})
	}
	return output.TableOf("Repeated runs", []string{"date", "run", "result", "from", "differences", "note"}, rows)
}
