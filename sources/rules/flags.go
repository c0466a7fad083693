package rules

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Narrowing returns the steps that --where and --columns stand for in a source.
// These have a flag for a file, and no line.
func Narrowing(source string, conditions, columns []string) (*Rules, error) {
	narrowed := &Rules{}
	for _, text := range conditions {
		s := step{Step: Step{Name: "where", File: "--where"}}
		f := &flaggedWhere{source: source}
		if err := readCondition(&f.condition)(yamlfile.Scalar(text)); err != nil {
			return nil, s.fault(err)
		}
		s.filter = f
		narrowed.steps = append(narrowed.steps, s)
	}
	if len(columns) > 0 {
		s := step{Step: Step{Name: "select", File: "--columns"}, filter: flaggedSelection{columns, source}}
		narrowed.steps = append(narrowed.steps, s)
	}
	return narrowed, nil
}

// flaggedWhere is a where that says so in the result, since no job does.
type flaggedWhere struct {
	where
	source string
}

func (f *flaggedWhere) bind(b *binder) (link, error) {
	const format = "%s: --where leaves out every row but those with %s"
	b.notes = append(b.notes, note.Inform("left-out-where", format, f.source, words.Printable(f.condition.String())))
	return f.where.bind(b)
}

// flaggedSelection is a select that lists what it leaves out.
type flaggedSelection struct {
	selection
	source string
}

func (f flaggedSelection) bind(b *binder) (link, error) {
	work, err := f.selection.bind(b)
	if others := names(without(b.stage.before, b.columns)); len(others) > 0 {
		b.notes = append(b.notes, note.Inform("left-out-columns", "%s: --columns left out %s: %s",
			f.source, words.Count(len(others), "column"), words.QuoteAll(others)))
	}
	return work, err
}

// Selects reports whether a list of columns, as select reads it, stands for one of this name.
func Selects(list []string, name string) bool {
	b := &binder{columns: []column{{name: name}}}
	return slices.ContainsFunc(list, func(wanted string) bool { return len(b.matching(wanted)) > 0 })
}
