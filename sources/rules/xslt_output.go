package rules

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/xmlfeed"
)

// collector makes one table of a stylesheet's outputs.
type collector struct {
	sheet string
	// records is their path in the output. Once one batch has shown it, it holds
	// for the rest, since a batch of one record could be read differently.
	records string
	passed  []string // the columns of rows that the step does not apply to

	columns []string
	groups  []string // by column
	origins []table.Origin
	spools  []*table.Spool
	cells   []table.Cell
	rows    int
	notes   []note.Note
	// outside is what the outputs hold besides their records, once however many batches repeat it.
	outside []table.Outside
	seen    map[[2]string]bool
}

// output is what one run of a stylesheet made.
type output struct {
	columns []string
	groups  []string // by column
	rows    [][]table.Cell
	outside []table.Outside
}

func (c *collector) read(ctx context.Context, text []byte) (made output, err error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return made, nil
	}
	open := func() (io.Reader, error) { return bytes.NewReader(text), nil }
	t, err := xmlfeed.Read(ctx, open, table.Origin{File: "its output"}, xmlfeed.Options{Records: c.records})
	if err != nil {
		const unreadable = "%w (the output must be one XML document, whose records the step's records: may name)"
		return made, fmt.Errorf(unreadable, err)
	}
	made.columns, made.outside = t.Names(), t.Outside
	for _, column := range t.Columns {
		made.groups = append(made.groups, column.Group)
	}
	err = t.EachRow(ctx, func(_ table.Place, cells []table.Cell) error {
		row := cloneCells(cells)
		for i := range row {
			row[i].Bytes = restoreControls(row[i])
		}
		made.rows = append(made.rows, row)
		return nil
	})
	return made, errors.Join(err, t.Close())
}

func (c *collector) hasRecords(ctx context.Context, text []byte) bool {
	made, _ := c.read(ctx, text) // what cannot be read has none
	return len(made.rows) > 0
}

// add collects a batch's rows. Nothing says which record a row was made from, so
// they pair in order if they are as many, and else all rows go with the first.
func (c *collector) add(ctx context.Context, b *batch) error {
	output, err := c.read(ctx, b.output)
	if err != nil {
		return err
	}
	c.keepOutside(output.outside, b.first())
	rows := output.rows
	if c.records == "" && len(rows) > 1 {
		all, _ := outline(ctx, bytes.NewReader(b.output)) // it has just been read
		oncePerRow := slices.DeleteFunc(all, func(e *element) bool { return e.count != len(rows) })
		if record := bulk(oncePerRow); record != nil {
			c.records = record.path
		}
	}
	c.noteMessages(b.messages)
	share := len(rows)
	if share == b.records {
		share = 1
	}
	made := c.places(output.columns)
	for i, place := range made {
		c.groups[place] = cmp.Or(c.groups[place], output.groups[i])
	}
	var passed []int
	if len(b.entries) > b.records {
		passed = c.places(c.passed)
	}
	for _, e := range b.entries {
		if e.passed != nil {
			err = c.spool(e, passed, e.passed)
		} else {
			n := min(share, len(rows))
			err = c.spool(e, made, rows[:n]...)
			rows = rows[n:]
		}
		if err != nil {
			return err
		}
	}
	if b.records > 0 || len(b.entries) > 0 && len(rows) == 0 {
		return nil
	}
	return c.spool(b.first(), made, rows...)
}

func (c *collector) keepOutside(values []table.Outside, from entry) {
	if c.seen == nil {
		c.seen = map[[2]string]bool{}
	}
	for _, value := range values {
		for i, text := range value.Cells {
			value.Cells[i] = string(restoreControls(table.Cell{Bytes: []byte(text)}))
		}
		if key := [2]string{value.Name, strings.Join(value.Cells, "")}; !c.seen[key] {
			c.seen[key] = true
			value.Place = table.Place{Origin: from.origin, Line: from.line}
			c.outside = append(c.outside, value)
		}
	}
}

func (c *collector) noteMessages(messages []string) {
	const most = 10
	for _, message := range messages {
		said := note.Warn("stylesheet-message", "%s says: %.200s", c.sheet, words.Printable(message))
		if len(c.notes) < most && !slices.Contains(c.notes, said) {
			c.notes = append(c.notes, said)
		}
	}
}

// places returns where some columns are in the table, adding those that are new.
func (c *collector) places(columns []string) []int {
	places := table.MatchNames(c.columns, columns)
	for i, place := range places {
		if place < 0 {
			places[i] = len(c.columns)
			c.columns = append(c.columns, columns[i])
			c.groups = append(c.groups, "")
		}
	}
	return places
}

func (c *collector) spool(from entry, places []int, rows ...[]table.Cell) error {
	if len(c.origins) == 0 || c.origins[len(c.origins)-1] != from.origin {
		c.origins = append(c.origins, from.origin)
		c.spools = append(c.spools, new(table.Spool))
	}
	for _, row := range rows {
		c.cells = append(c.cells[:0], make([]table.Cell, len(c.columns))...)
		for i, place := range places {
			c.cells[place] = row[i]
		}
		if err := c.spools[len(c.spools)-1].Add(from.line, c.cells); err != nil {
			return err
		}
		c.rows++
	}
	return nil
}

func (c *collector) close() {
	for _, spool := range c.spools {
		_ = spool.Close()
	}
}

// table returns the rows, as a table that answers for the one they were made from.
func (c *collector) table(ctx context.Context, input *table.Table, feeds []Feed) (*table.Table, error) {
	if len(c.spools) == 0 {
		c.origins = []table.Origin{{File: c.sheet}}
		c.spools = []*table.Spool{{}}
	}
	byOrigin := map[table.Origin]Feed{}
	for _, feed := range feeds {
		byOrigin[feed.Origin] = feed
	}
	t := &table.Table{Notes: append(input.AllNotes(), c.notes...), Outside: slices.Concat(input.Outside, c.outside)}
	for i, spool := range c.spools {
		one := spool.Table(c.origins[i], c.columns)
		for column, group := range c.groups {
			one.Columns[column].Group = group
		}
		if feed := byOrigin[c.origins[i]]; feed.AddFolders != nil {
			if err := feed.AddFolders(ctx, one); err != nil {
				return nil, err
			}
		}
		t.Unite(one)
	}
	t.Parts[0].Rows = derived{t.Parts[0].Rows, input}
	for i, same := range table.MatchNames(input.Names(), t.Names()) {
		if same >= 0 {
			t.Columns[i].Reading = input.Columns[same].Reading
		}
	}
	return t, nil
}

// derived are rows that verify and close the table they were made from.
type derived struct {
	table.Rows
	input *table.Table
}

func (d derived) Verify() error { return d.input.Verify() }
func (d derived) Close() error  { return errors.Join(d.Rows.Close(), d.input.Close()) }
