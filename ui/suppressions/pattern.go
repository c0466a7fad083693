package suppressions

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// anyCell stands for the empty kind, which covers cells and not whole rows or columns.
const anyCell = "any cell"

// patternFields are the fields that say what a pattern covers.
type patternFields struct {
	result                    *compare.Result
	old                       suppress.Target
	column, kind, when, limit *dialog.Field
	// tables is nil unless the table is one of many.
	tables   *dialog.Field
	table    string
	keyNames []string
	globs    []*dialog.Field
}

func newPatternFields(in *review.Review, old suppress.Target) *patternFields {
	r := in.Result
	kinds := append([]string{anyCell}, compare.KindNames...)
	p := &patternFields{
		result:   r,
		old:      old,
		table:    in.Job.TableName(),
		keyNames: r.KeyNames(),
		limit:    newCapField(old.Cap),
		column:   (&dialog.Field{Label: "Column", Hint: "any", Options: r.ColumnNames()}).With(old.Column),
		kind:     (&dialog.Field{Label: "Kind", Options: kinds, Fixed: true}).With(cmp.Or(old.Kind, anyCell)),
	}
	p.when = (&dialog.Field{Label: "Formula", Hint: "any (or " + screen.ExampleFormula(r) + ")"}).With(old.When)
	if p.table != "" {
		wide := old.Widened(suppress.Pattern).In(p.table)
		p.tables = &dialog.Field{Label: "Tables", Hint: "this one (or names with commas between, or * for all)"}
		p.tables.With(wide.TablesText())
	}
	globs := make([]string, len(p.keyNames))
	if old.Scope == suppress.Pattern {
		for _, part := range old.Key {
			if at := table.FindName(p.keyNames, part.Name); at >= 0 {
				globs[at] = part.Text
			} else {
				p.keyNames = append(p.keyNames, part.Name)
				globs = append(globs, part.Text)
			}
		}
	}
	for i, name := range p.keyNames {
		p.globs = append(p.globs, (&dialog.Field{Label: "Key " + name, Hint: "any (or a form such as AB*)"}).With(globs[i]))
	}
	return p
}

func (p *patternFields) all() []*dialog.Field {
	fields := slices.Concat([]*dialog.Field{p.column, p.kind}, p.globs, []*dialog.Field{p.when, p.limit})
	if p.tables != nil {
		fields = append(fields, p.tables)
	}
	return fields
}

func (p *patternFields) read() (t suppress.Target, err error) {
	t = suppress.Target{Scope: suppress.Pattern, Column: p.column.Value(), When: p.when.Value()}
	if p.tables != nil {
		t.Tables = suppress.ParseTables(p.tables.Value())
		t = t.In(p.table)
	}
	if names := p.result.ColumnNames(); p.column.Edited() && t.Column != "" && table.FindName(names, t.Column) < 0 {
		err := fmt.Errorf("there is no column %s; %s", words.Quote(t.Column), words.Suggest(t.Column, names))
		return t, p.column.Blame(err)
	}
	if p.kind.Value() != anyCell {
		t.Kind = p.kind.Value()
	}
	if t.Kind == p.old.Kind {
		t.MissingFrom = p.old.MissingFrom
		t.Duplicate = p.old.Duplicate
	}
	for i, glob := range p.globs {
		if glob.Value() != "" {
			t.Key = append(t.Key, suppress.Field{Name: p.keyNames[i], Text: glob.Value()})
		}
	}
	// A pattern for several tables may have been written for another's columns.
	if t.When != "" && (p.when.Edited() || !p.old.ForSeveral()) {
		if _, err := suppress.Compile(t.When, suppress.Subject{Result: p.result}); err != nil {
			return t, p.when.Blame(err)
		}
	}
	t.Cap, err = readCap(p.limit)
	return t, err
}

func (s *Screen) openAdd() {
	r := s.review
	pattern := newPatternFields(r, suppress.Target{})
	fields := screen.NewNoteFields(r, suppress.Note{Verdict: review.DefaultVerdict})
	form := &dialog.Form{
		Title:  "Add a pattern",
		Verb:   "save",
		Fields: append(pattern.all(), fields.Reason, fields.Verdict, fields.Expires),
	}
	preview := &screen.Previewer{Host: s.host, Form: form}
	form.Changed = func(field *dialog.Field) {
		if slices.Contains(pattern.all(), field) {
			target, err := pattern.read()
			entry := suppress.Entry{
				ID:     target.ID(),
				Target: target,
				Note:   suppress.Note{Verdict: r.TrialTag(suppress.Pattern).Verdict, Reason: "preview"},
			}
			change := func() (suppress.Change, error) { return suppress.Change{Add: []suppress.Entry{entry}}, err }
			preview.Count(r, change, pattern.applies(&target))
		}
	}
	form.Submit = func() (err error) {
		var entry suppress.Entry
		if entry.Target, err = pattern.read(); err != nil {
			return err
		}
		if entry.Note, err = fields.Read(r); err != nil {
			return err
		}
		entry.ID = entry.Target.ID()
		if err := entry.Check(); err != nil {
			return err
		}
		s.save("addition", "Added", suppress.Change{Add: []suppress.Entry{entry}}, form)
		return nil
	}
	preview.Set(
		draw.Text(theme.Muted, "Give a column, a kind, a form of key or a formula, and see what it would cover."),
		draw.Text(theme.Muted, screen.FormulaNames(r.Result)),
	)
	s.host.Open(form)
}

func (p *patternFields) applies(t *suppress.Target) draw.Line {
	switch {
	case !t.IsFor(p.table):
		return draw.Text(theme.Warning, "! It is not for this table, and will leave this list.")
	case t.ForSeveral():
		return draw.Text(theme.Warning, "That is in this table. It applies in all that fit, now and later.")
	}
	return draw.Text(theme.Muted, "Applies "+t.DescribePin()+".")
}
