package rules

import (
	"context"

	"github.com/tieout-dev/tieout/internal/table"
)

// Trace follows one row of a source through the steps.
type Trace struct {
	// Source is for the caller to name.
	Source string
	Place  table.Place
	// Remade is set if the row is one that a stylesheet made.
	Remade bool
	// Moments start with the row as it was read, and end when no row is left.
	Moments []Moment
}

// Moment is what a row has become after a step.
type Moment struct {
	// Step is zero for the row as it was read.
	Step    Step
	Columns []Column
	Rows    [][]table.Cell
	// Filtered counts the rows that the step left out, and Faults says why it
	// rejected any, or aborted.
	Filtered int
	Faults   []string
	// Reasons go with the columns, and Remarks with none. They are for a step that is not one of the rules.
	Reasons, Remarks []string
}

// Picker is given the columns at each step. It returns a test for the rows there,
// or nil if it has none.
type Picker func(columns []Column) func(cells []table.Cell) bool

// Trace visits, in order, each row of the source that is picked at any step. A
// stylesheet makes new rows, so there one trace ends and another starts.
func (p *Pipeline) Trace(ctx context.Context, pick Picker, visit func(Trace) error) error {
	for n, program := range p.programs {
		t := tracer{program: program, remade: n > 0}
		for i := range len(program.stages) + 1 {
			t.described = append(t.described, p.describe(program, t.columnsBefore(i)))
			t.tests = append(t.tests, pick(t.described[i]))
		}
		if err := t.run(ctx, visit); err != nil {
			return err
		}
	}
	return nil
}

type tracer struct {
	*program
	remade    bool
	described [][]Column
	tests     []func([]table.Cell) bool
}

func (t *tracer) columnsBefore(step int) []column {
	if step == 0 {
		return t.first
	}
	return t.stages[step-1].after
}

// run takes each row through once to see whether it is picked, and only then
// again to copy it at every step.
func (t *tracer) run(ctx context.Context, visit func(Trace) error) error {
	picked := false
	search := t.tapped(func(w *worker, step int) {
		picked = picked || t.tests[step] != nil && t.tests[step](w.gather(t.columnsBefore(step)))
	})
	return t.walk(ctx, func(w *worker) error {
		picked = false
		_ = search(w) // a row that aborts the run is no reason not to show another
		if !picked {
			return nil
		}
		return visit(t.record(w))
	}, func(*tally) {})
}

func (t *tracer) tapped(tap func(w *worker, step int)) op {
	return t.chain(len(t.stages), func(*worker) error { return nil }, func(step int) link {
		return each(func(w *worker) error {
			tap(w, step)
			return nil
		})
	})
}

func (t *tracer) record(w *worker) Trace {
	moments := make([]Moment, len(t.described))
	reached := 0
	w.tally.reset()
	err := w.start(t.tapped(func(w *worker, step int) {
		moments[step].Rows = append(moments[step].Rows, w.keep(t.columnsBefore(step)))
		reached = step
	}))
	if err != nil {
		moments[reached+1].Faults = []string{err.Error()}
	}
	for _, r := range w.tally.rejected {
		moments[r.step+1].Faults = append(moments[r.step+1].Faults, r.message)
	}
	for i := range moments {
		moments[i].Columns = t.described[i]
		if i > 0 {
			moments[i].Step = t.stages[i-1].Step
			moments[i].Filtered = w.tally.counts[i-1].filtered
		}
		if len(moments[i].Rows) == 0 {
			return Trace{Place: w.place(), Remade: t.remade, Moments: moments[:i+1]}
		}
	}
	return Trace{Place: w.place(), Remade: t.remade, Moments: moments}
}
