package suppress

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tieout-dev/tieout/internal/table"
)

// VerdictColumn returns the place of the verdict among a report's headings, or -1. The reason follows it.
// The sources' own columns may have these names too, but hardly side by side.
func VerdictColumn(names []string) int {
	for at := 1; at < len(names); at++ {
		if strings.HasPrefix(names[at-1], "Verdict") && strings.HasPrefix(names[at], "Reason") {
			return at - 1
		}
	}
	return -1
}

// typedRow is the cells of a row of a report that an import reads.
type typedRow struct {
	id, stamp, verdict, reason, owner, comment string
	// hasOwner is set if the sheet has that column, so that a blank in it means nobody.
	hasOwner bool
}

// readReport reads the verdicts, reasons, owners and comments that were typed into
// a sheet of a report. A reason alone gets the given verdict.
func readReport(ctx context.Context, t *table.Table, long *longTexts, verdict string) (rows []Imported, err error) {
	names := t.Names()
	ruled := VerdictColumn(names)
	if ruled < 0 {
		const apart = `%s: the columns "Verdict" and "Reason" are not side by side; put them back as they were`
		return nil, fmt.Errorf(apart, t.Parts[0].Origin)
	}
	var row typedRow
	columns := map[*string]int{
		&row.id:      slices.Index(names, "Difference id"),
		&row.stamp:   slices.Index(names, StampHeading),
		&row.verdict: ruled,
		&row.reason:  ruled + 1,
		&row.comment: slices.Index(names, CommentHeading),
	}
	// Without the column for comments, one headed Owner may be a source's.
	if columns[&row.comment] >= 0 && ruled+2 < len(names) && strings.HasPrefix(names[ruled+2], OwnerHeading) {
		columns[&row.owner] = ruled + 2
		row.hasOwner = true
	}
	err = t.EachRow(ctx, func(place table.Place, cells []table.Cell) error {
		for text, at := range columns {
			if at < 0 {
				continue
			}
			if err := long.restore(&cells[at]); err != nil {
				return fmt.Errorf("%s: %w", place, err)
			}
			*text = string(bytes.TrimSpace(cells[at].Bytes))
		}
		entries, err := row.entries(verdict)
		if err != nil {
			return fmt.Errorf("%s: %w", place, err)
		}
		for _, entry := range entries {
			rows = append(rows, Imported{Entry: entry, Place: place, Stamped: true})
		}
		return nil
	})
	return rows, err
}

// entries returns one for each thing that the row did not say when it was written.
func (row typedRow) entries(usual string) (entries []Entry, _ error) {
	verdict := VerdictName(row.verdict)
	if verdict == Divergent || verdict == NoProof {
		verdict = ""
	}
	tagged := verdict != "" || row.reason != ""
	if !tagged && row.owner == "" && row.comment == "" && !strings.Contains(row.stamp, ", owner: ") {
		return nil, nil
	}
	target, shown, err := parseStamp(row.stamp)
	if err != nil {
		return nil, err
	}
	if tagged && (verdict != shown.Verdict || letters(row.reason) != letters(shown.Reason)) {
		said := Note{Verdict: cmp.Or(verdict, usual), Reason: row.reason}
		entries = append(entries, Entry{ID: row.id, Target: target, Note: said})
	}
	if row.hasOwner && row.owner != strings.TrimSpace(shown.Owner) {
		entries = append(entries, Assignment(target.Widened(AnyValue), cmp.Or(row.owner, Nobody)))
	}
	if row.comment != "" {
		entries = append(entries, Comment(target.Widened(AnyValue), row.comment, shown.Comments))
	}
	return entries, checkImported(entries)
}

// checkImported lets the owner Nobody pass, which no list has: it asks for an owner to be taken away.
func checkImported(entries []Entry) error {
	for _, entry := range entries {
		if entry.Unassigns() {
			continue
		}
		if err := entry.Check(); err != nil {
			return err
		}
	}
	return nil
}

// Unassigns reports whether an imported entry asks for an owner to be taken away.
func (e *Entry) Unassigns() bool { return e.Owner != "" && IsNobody(e.Owner) }

// letters leaves out what a workbook may have changed: line ends and control characters.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsControl(r) || '␀' <= r && r <= '␡' {
			return -1
		}
		return r
	}, text)
}
