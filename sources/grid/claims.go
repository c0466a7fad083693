package grid

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// A trailer that one source alone has is only a note, so what it claims about the rows is held against them.
var (
	// cutShort leaves alone the errors and limits that disclaimers speak of.
	cutShort = words.Pattern(`(?i)^\W*(error|fatal|exception|fehler|erreur)\b|\b(ORA-\d+|truncat\w+|cut (off|short)|` +
		`(an|with|to|unexpected|internal) errors?( (has )?occurred|\W*$|:)|error (occurred|while|during)|` +
		`timed out|timeout|aborted|interrupted|exceeded|too (many|large)|` +
		`(export|query|report|download|extract|job) (has |was )?(failed|stopped|cancell?ed)|could not be|` +
		`(is|are|was) (incomplete|not complete)|(partial|incomplete) (results?|data|export|report|file)|` +
		`(limit(ed)?|maximum|capped) (to|of|at|is) (the first )?\d|(limit|maximum)\b.* reached|` +
		`(reached|exceeds)\b.* (limit|maximum)|(row|record|export|size) limit|only the (first|last|top)|` +
		`(more|not all|some|remaining) (rows|records|results)|(rows|records|results)\b.* (omitted|missing|not shown))\b`)
	countPhrase = words.Pattern(`(?i)(\d[\d,./:-]*) (?:records?|rows?|lines?|zeilen?|lignes?|filas?)\b|` +
		`\b(?:records|rows|lines|(?:record|row|line)[ _]?count)\W+(?:\d+ ?(?:-|to) ?\d+ of )?(\d[\d,./:-]*)`)
	figure = words.Pattern(`\d[\d,./:-]*`)
	// moment is a date or a time, which a trailer may have in place of a count.
	moment      = words.Pattern(`\d[/:-]\d|^\d\d?\.\d\d?\.\d+$|^(19|20)\d\d[01]\d[0-3]\d(\d{4}|\d{6})?$`)
	wholeNumber = words.Pattern(`^(\d+|\d{1,3}([,.]\d{3})+)$`)
)

// statedCounts returns the figures of a trailer of which one should be the number of rows.
func statedCounts(text string) []string {
	var found []string
	switch phrases := countPhrase().FindAllStringSubmatch(text, -1); {
	case queryCount().MatchString(text):
		if strings.EqualFold(text[:2], "no") {
			return []string{"0"}
		}
		found = figure().FindAllString(text, 1)
	case phrases != nil:
		for _, phrase := range phrases {
			found = append(found, phrase[1]+phrase[2])
		}
	case endMarker().MatchString(text) && !strings.Contains(strings.ToLower(text), "end of"):
		found = figure().FindAllString(text, -1)
	}
	var counts []string
	for _, count := range found {
		if count = strings.TrimRight(count, ",./:-"); !moment().MatchString(count) {
			counts = append(counts, count)
		}
	}
	return counts
}

// StatedCount returns the number of rows that the cells of a line state, or that is all that they hold.
func StatedCount(cells []string) (count int, stated bool) {
	text := strings.TrimSpace(Row{Cells: cells}.text())
	for _, figure := range append(statedCounts(text), text) {
		if count, stated = wholeCount(figure); stated {
			return count, true
		}
	}
	return 0, false
}

func wholeCount(figure string) (int, bool) {
	count, err := strconv.Atoi(strings.NewReplacer(",", "", ".", "").Replace(figure))
	return count, err == nil && wholeNumber().MatchString(figure)
}

// check doubts the page titles and trailers that may be data, or say that the rows are not all there.
func (b Below) check(ctx context.Context, t *table.Table) error {
	claims := b.Trailers
	if b.Pages != nil {
		claims = slices.Concat(b.Pages.claims, claims)
	}
	doubts, err := b.wrongCounts(ctx, t, claims)
	if err != nil {
		return err
	}
	for _, claim := range claims {
		if cutShort().MatchString(claim.text()) {
			doubts[claim.text()] = "speaks of an error or a limit, so rows may be missing"
		}
	}
	// The first rows showed no text like this sentence, which the others have to confirm.
	if len(b.Trailers) > 0 && b.Trailers[0].isSentence() && doubts[b.Trailers[0].text()] == "" {
		first := b.Trailers[0]
		like, err := hasPhrase(ctx, t, len(first.Cells)-1)
		if err != nil {
			return err
		}
		if like {
			doubts[first.text()] = "is like other text in its column, so it may be data"
		}
	}
	for i := range t.Outside {
		line := &t.Outside[i]
		text := Row{Cells: line.Cells}.text()
		if doubts[text] == "" || line.Group != table.Trailers && line.Group != table.PageTitles {
			continue
		}
		line.Doubt = doubts[text]
		if line.Group == table.Trailers {
			why := note.Warn("trailer-doubted", "the trailer %s %s", words.Quote(text), line.Doubt)
			t.Notes = append(t.Notes, why.At(line.Place.String()))
		}
	}
	return nil
}

// wrongCounts says, by their text, what is wrong with the lines that miscount the rows.
func (b Below) wrongCounts(ctx context.Context, t *table.Table, claims []Row) (map[string]string, error) {
	doubts := map[string]string{}
	claims = slices.DeleteFunc(slices.Clone(claims), func(r Row) bool { return statedCounts(r.text()) == nil })
	if len(claims) == 0 {
		return doubts, nil
	}
	between, err := rowsBetween(ctx, t, claims)
	if err != nil {
		return nil, err
	}
	all := 0
	for _, rows := range between {
		all += rows
	}
	soFar := 0
	for i, claim := range claims {
		soFar += between[i]
		text := claim.text()
		// Where files were joined, or each page has a count, it is of the rows since the one before.
		counted := []int{all, soFar}
		if between[i] > 0 {
			counted = append(counted, between[i])
		}
		if b.Last.isTotals() {
			counted = append(counted, all-1)
		}
		extras := []int{0}
		if !queryCount().MatchString(text) {
			extras = b.otherLines()
			if between[i+1] > 0 { // a page's title may count the rows below it
				counted = append(counted, between[i+1])
			}
		}
		if !slices.ContainsFunc(statedCounts(text), func(count string) bool { return isSum(count, counted, extras) }) {
			doubts[text] = fmt.Sprintf("does not agree with the %s read, so rows may be missing, or it may be data",
				words.Count(all, "row"))
		}
	}
	return doubts, nil
}

// otherLines returns how many lines a count may include besides the rows: none, the
// header, its repeats too, either of these and the count itself, or all that are in the file.
func (b Below) otherLines() []int {
	header := min(1, len(b.Top.Header.Cells))
	headers := header + b.Repeats()
	return []int{0, header, headers, header + 1, headers + 1, len(b.Top.Titles) + headers + len(b.Trailers)}
}

// isSum reports whether a figure is a whole number, and the sum of one of rows and one of extras.
func isSum(figure string, rows, extras []int) bool {
	count, whole := wholeCount(figure)
	return whole && slices.ContainsFunc(rows, func(n int) bool { return slices.Contains(extras, count-n) })
}

// rowsBetween counts the rows above each of some lines and below the one before it, and last those below all.
func rowsBetween(ctx context.Context, t *table.Table, lines []Row) ([]int, error) {
	counts := make([]atomic.Int64, len(lines)+1)
	err := t.Scan(ctx, parallel.Workers(), func(_, _ int, block *table.Block) error {
		defer t.Parts[0].Rows.Release(block)
		for rows := block.Rows; len(rows) > 0; {
			lineOf := func(row int) int { return block.Line + int(rows[row].Line) }
			next := sort.Search(len(lines), func(i int) bool { return lines[i].Line > lineOf(0) })
			above := len(rows)
			if next < len(lines) {
				above = sort.Search(len(rows), func(row int) bool { return lineOf(row) >= lines[next].Line })
			}
			counts[next].Add(int64(above))
			rows = rows[above:]
		}
		return nil
	})
	between := make([]int, len(counts))
	for i := range counts {
		between[i] = int(counts[i].Load())
	}
	return between, err
}

// hasPhrase reports whether any row has a phrase in a field.
func hasPhrase(ctx context.Context, t *table.Table, field int) (bool, error) {
	part := t.Parts[0]
	one := table.Part{Separator: part.Separator, Fields: []int{field}}
	projection := one.ProjectAll()
	var found atomic.Bool
	err := t.Scan(ctx, parallel.Workers(), func(_, _ int, block *table.Block) error {
		defer part.Rows.Release(block)
		var splitter table.Splitter
		for _, span := range block.Rows {
			cell := splitter.Split(projection, block.Row(span))[0].Bytes
			if slices.Contains(cell, ' ') && isPhrase(strings.TrimSpace(string(cell))) {
				found.Store(true)
				return table.ErrStop
			}
		}
		return nil
	})
	return found.Load(), err
}
