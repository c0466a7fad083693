package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/matches"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/reports"
)

// matchFilter picks matches. Each of its lists admits all if it is empty.
type matchFilter struct {
	states, passes []string
}

func matchListCommand() *cobra.Command {
	var flags comparisonFlags
	var filter matchFilter
	var out outputFlags
	command := &cobra.Command{
		Use:   "list JOB",
		Short: "List the matches, the suggestions, and what analysts have decided",
		Long: `List the matches, with those that call for an analyst first. An entry has lapsed if one
of its rows has changed or gone. It is past, and listed only with --state past, once all have gone.`,
		Example: `  tieout match list cash --state suggested
  tieout match list cash --pass amount,gap -o check.xlsx`,
		RunE: func(command *cobra.Command, args []string) error {
			if err := filter.check(); err != nil {
				return err
			}
			session := newSession("")
			defer session.Close()
			s, err := openMatches(command.Context(), session, &flags, args)
			if err != nil {
				return err
			}
			return out.write(command.Context(), s.Job, reports.OfTable(filter.table(s)))
		},
	}
	command.Flags().StringSliceVar(&filter.states, "state", nil,
		"only those in these `STATES`: "+strings.Join(matches.StateNames, ", "))
	command.Flags().StringSliceVar(&filter.passes, "pass", nil,
		"only those of these `PASSES`: "+strings.Join(match.KindNames, ", "))
	out.register(command, reports.Formats)
	flags.registerQuietly(command)
	return command
}

func (f *matchFilter) check() error {
	among := func(flag string, typed, known []string) error {
		for _, name := range typed {
			if !slices.Contains(known, name) {
				return fmt.Errorf("--%s: there is no %[1]s %s; %s", flag, words.Quote(name), words.Suggest(name, known))
			}
		}
		return nil
	}
	if err := among("state", f.states, matches.StateNames); err != nil {
		return err
	}
	return among("pass", f.passes, match.KindNames)
}

func (f *matchFilter) admits(item matches.Item) bool {
	if len(f.passes) > 0 && !slices.Contains(f.passes, item.Pass().String()) {
		return false
	}
	return len(f.states) == 0 && item.State != matches.Past || slices.Contains(f.states, item.State.String())
}

// table has a line for each row of each match, so that a spreadsheet can filter and add them.
func (f *matchFilter) table(s *tableset.Set) output.Table {
	columns := []string{"table", "id", "state", "pass", "source", "line", "row", "gap", "reason", "author", "date"}
	from := 0
	if s.One() != nil {
		from = 1
	}
	return output.Table{Name: "Matches", Columns: columns[from:], Rows: func(yield func([]output.Cell) error) error {
		for r := range s.Reviews() {
			book, in := r.Matches(), r.Result.Inspect()
			for _, item := range slices.DeleteFunc(book.Items(), func(item matches.Item) bool { return !f.admits(item) }) {
				for _, line := range matchLines(book, in, item) {
					if err := yield(line[from:]); err != nil {
						return err
					}
				}
			}
		}
		return nil
	}}
}

// matchLines returns those of an item. Only the first says what there is to say of the whole.
func matchLines(book matches.Book, in *compare.Inspector, item matches.Item) (lines [][]output.Cell) {
	text := output.TextCell
	typed := func(kind table.Kind, text []byte) output.Cell {
		return output.Cell{Text: text, Value: table.Value{Kind: kind, Text: text}}
	}
	head := []output.Cell{text(book.Table), text(book.ID(item)), text(item.State.String()), text(item.Pass().String())}
	var gap, author, date output.Cell
	if amount := book.GapOf(item); !amount.IsZero() {
		gap = output.Cell{Text: amount.Append(nil, book.Result.Matching.Decimals), Value: amount.Value()}
	}
	if e := item.Entry; e != nil {
		author = text(e.By())
		if !e.Date.IsZero() {
			date = typed(table.Date, e.Date.AppendFormat(nil, time.DateOnly))
		}
	}
	whole := []output.Cell{gap, text(book.Reason(item)), author, date}
	for _, row := range book.Tell(in, item) {
		var line output.Cell
		if row.Line > 0 {
			line = typed(table.Number, fmt.Append(nil, row.Line))
		}
		lines = append(lines, slices.Concat(head, []output.Cell{text(row.Source), line, text(row.Text)}, whole))
		clear(whole)
	}
	return lines
}
