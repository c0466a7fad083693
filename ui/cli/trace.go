package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/sources/rules"
)

// traceKey reads what --trace was given: the values of the job's key, or COLUMN=VALUE.
func traceKey(j *job.Job, typed []string) (key, values []string) {
	typed = compare.ParseKey(typed, len(j.Compare.Key))
	for _, text := range typed {
		column, value, named := strings.Cut(text, "=")
		if !named || column == "" || value == "" || value[0] == '=' {
			return j.Compare.Key, typed
		}
		key = append(key, column)
		values = append(values, value)
	}
	return key, values
}

func (f *readFlags) printTrace(ctx context.Context, opened *feeds.Feeds, name string) error {
	key, values := traceKey(opened.Job(), f.trace)
	traces, err := opened.Trace(ctx, name, key, values)
	if err != nil {
		return err
	}
	return f.out.writeWith(ctx, opened.Job(), func(w io.Writer, format output.Format) error {
		return output.WriteTable(ctx, w, format, traceTable(name, traces, format == output.Text), f.out.options)
	})
}

// traceTable lists what each step did, and then the rows that came out. For people,
// it names each step only once.
func traceTable(name string, traces []rules.Trace, forPeople bool) output.Table {
	var rows [][]output.Cell
	add := func(step, at string, c rules.Change) {
		number := ""
		if c.Row > 0 {
			number = strconv.Itoa(c.Row)
		}
		rows = append(rows, textCells(step, at, number, c.Column, c.From, c.To, cmp.Or(c.What, c.Why)))
	}
	for _, trace := range traces {
		changes := trace.Changes()
		for i, c := range changes {
			switch {
			case forPeople && i > 0 && changes[i-1].Step == c.Step:
				add("", "", c)
			case c.Step.Name == "":
				add("read", c.Place.String(), c)
			default:
				add(c.Step.Name, fmt.Sprintf("%s:%d", filepath.Base(c.Step.File), c.Step.Line), c)
			}
		}
		last := trace.Moments[len(trace.Moments)-1]
		step := "result"
		if trace.Source != name {
			if len(trace.Moments) == 1 {
				continue // a part of a merge that has no rules is as it was read
			}
			step = "result of " + trace.Source
		}
		for r, cells := range last.Rows {
			for i, cell := range cells {
				add(step, "", rules.Change{Row: r + 1, Column: last.Columns[i].Name, To: string(cell.Bytes)})
				if forPeople {
					step = ""
				}
			}
		}
	}
	return output.TableOf("Trace", []string{"step", "at", "row", "column", "from", "to", "note"}, rows)
}
