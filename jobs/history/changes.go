package history

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Change is a field that a source gave another value than in its run before.
type Change struct {
	// Run is the first that had the new value.
	Run    *Run
	Source string
	Key    []string
	Column string
	// From and To are in the plain spelling.
	From, To string
}

// Changes yields the changes of each source in turn, by date, key and column, and
// returns notes on them. With a key in the filter it is quick however long the history.
func (h *History) Changes(ctx context.Context, f Filter, yield func(Change) error) (notes []note.Note, err error) {
	return h.walk(ctx, f, false, func(s *step) error {
		in := s.result.Inspect()
		names := s.result.ColumnNames()
		wanted := make([]bool, len(names))
		for c, name := range names {
			wanted[c] = f.Columns == nil || table.FindName(f.Columns, name) >= 0
		}
		for _, record := range s.result.Records {
			key := in.Key(record)
			last := -1
			for _, d := range record.Differences() {
				if !d.Kind.OfCell() || !wanted[d.Column] || d.Column == last {
					continue
				}
				last = d.Column
				change := Change{
					Run:    s.to,
					Source: s.source,
					Key:    key,
					Column: names[d.Column],
					From:   in.Plain(record, before, d.Column),
					To:     in.Plain(record, after, d.Column),
				}
				if err := yield(change); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// Event is what happened to a row.
type Event string

// The events.
const (
	Arrived    Event = "new"
	Terminated Event = "terminated"
	// Expired has reached the date in the job's expires column.
	Expired Event = "expired"
)

// Arrival is a row that came, went or expired.
type Arrival struct {
	Run    *Run
	Source string
	Key    []string
	Event  Event
	// Present is set if the source has the row in Run, even if it was rejected.
	Present bool
	// Expires is the row's date in the job's expires column, if it has one.
	Expires string
}

// Arrivals is Changes for whole rows. A row that goes has expired if its date has
// come, and is otherwise terminated. One that stays expires once its date is past.
// One that is rejected stays as it last was.
func (h *History) Arrivals(ctx context.Context, f Filter, yield func(Arrival) error) (notes []note.Note, err error) {
	var columns []string
	known := h.Job.Expires == ""
	notes, err = h.walk(ctx, f, true, func(s *step) error {
		in := s.result.Inspect()
		column := -1
		columns = s.result.ColumnNames()
		if s.job.Expires != "" {
			column = table.FindName(columns, s.job.Expires)
			known = known || column >= 0
		}
		for _, record := range s.result.Records {
			a := Arrival{Run: s.to, Source: s.source, Present: record.In.Has(after) || s.rejected[record]}
			if column >= 0 {
				a.Expires = expiry(in, record, column)
			}
			a.Event = s.event(record, a.Expires)
			if a.Event == "" {
				continue
			}
			a.Key = in.Key(record)
			if err := yield(a); err != nil {
				return err
			}
		}
		return nil
	})
	// Of many tables, those that were picked need not be the ones that have the column.
	picked := f.Tables != nil || h.Job.TableName() != ""
	if err == nil && !known && !picked && columns != nil {
		err = fmt.Errorf("%s: expires names the column %s, which no recorded run has; %s",
			h.Job.Path, words.Quote(h.Job.Expires), words.Suggest(h.Job.Expires, columns))
	}
	return notes, err
}

// expiry returns the date in a column of a record's latest row, or "".
func expiry(in *compare.Inspector, record *compare.Record, column int) string {
	value := in.Value(record, slices.Max(slices.Collect(record.In.All())), column)
	if value.Kind == table.Number { // as in 20270131
		if date, err := time.Parse("20060102", string(value.Text)); err == nil {
			return date.Format(time.DateOnly)
		}
	}
	if value.Kind != table.Date {
		return ""
	}
	day, _, _ := bytes.Cut(value.Text, []byte("T"))
	return string(day)
}

func (s *step) event(record *compare.Record, expires string) Event {
	switch {
	case !record.In.Has(before) && !s.rejected[record]:
		return Arrived
	case record.In.Has(after) || s.rejected[record]:
		if expires != "" && s.from.Day() <= expires && expires < s.to.Day() {
			return Expired
		}
		return ""
	case expires != "" && expires <= s.to.Day():
		return Expired
	}
	return Terminated
}
