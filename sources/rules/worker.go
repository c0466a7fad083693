package rules

import (
	"errors"
	"fmt"

	"github.com/tieout-dev/tieout/internal/table"
)

// errFiltered is what an op returns for a row that is left out on purpose.
var errFiltered = errors.New("filtered")

// fatal is an error that fails the scan, and not just a row.
type fatal struct{ error }

func (f fatal) Unwrap() error { return f.error }

// worker takes rows through a program on one goroutine.
type worker struct {
	_ table.Pad
	Probe
	program *program
	cells   []table.Cell
	scope   []int // that of the formula being evaluated

	origin table.Origin
	line   int
	span   table.Span
	row    []byte // as the input has it, if it came from there
	at     position
	visits []int // how often the input row has reached each step that asks

	// watched are the columns whose remarkable cells it shows to see, in each row that it loads.
	watched []int
	see     func(*table.Parser, int, *table.Cell)

	block    *table.Block // the one that it is at
	input    table.Block
	splitter table.BlockSplitter
	bytes    []byte // the row's computed cells
	output   []table.Cell
	packer   table.Packer
	tally    tally

	cutter *cutter
	turn   turn
	// rejections has the rows that it has rejected in its block, as in a rejectedBlock.
	rejections []byte
	packed     []byte
	bookmarks  []bookmark
	unpacker   table.Splitter
	aboves     []above
	memos      []memo
	found      []Found
	foundCells []table.Cell
	_          table.Pad
}

// position identifies a row at a step, the same in every scan.
type position struct {
	part, block, row, visit int
}

// position must be called once for each row that reaches the asking step.
func (w *worker) position(asker int) position {
	at := w.at
	at.visit = w.visits[asker]
	w.visits[asker]++
	return at
}

// run takes each row of a block through a chain of ops.
func (w *worker) run(part, order int, block *table.Block, projection *table.Projection, chain op) error {
	w.begin(part, order, block, projection)
	if Watched(w.program.watched[part].Load()) == EveryRow {
		defer func(watched []int) { w.watched = watched }(w.watched)
		w.watched = nil
	}
	for i, span := range block.Rows {
		w.at.row = i
		w.load(span)
		if err := w.start(chain); err != nil {
			return err
		}
	}
	return nil
}

// begin makes ready to load the rows of a block.
func (w *worker) begin(part, order int, block *table.Block, projection *table.Projection) {
	w.origin = w.program.input.Parts[part].Origin
	w.at = position{part: part, block: order}
	w.block = block
	w.splitter.Start(projection, block)
}

func (w *worker) load(span table.Span) {
	w.span = span
	w.line = w.block.Line + int(span.Line)
	w.row = w.block.Row(span)
	w.cells = w.splitter.Split(span)
	for _, c := range w.watched {
		if cell := &w.cells[c]; !cell.Unremarkable() {
			w.see(&w.parser, c, cell)
		}
	}
}

func (w *worker) start(chain op) error {
	w.forget()
	for i := 0; i < len(w.visits); i++ { // too few for the call that clear would be
		w.visits[i] = 0
	}
	return chain(w)
}

// forget frees the memory of the last row's values.
func (w *worker) forget() {
	w.bytes = w.bytes[:0]
	w.parser.Reset()
}

func (w *worker) place() table.Place { return table.Place{Origin: w.origin, Line: w.line} }

// settle accounts for a row that did not get through a step.
func (w *worker) settle(step int, err error) error {
	switch {
	case errors.Is(err, errFiltered):
		w.tally.counts[step].filtered++
	case Aborted(err):
		return err
	default:
		w.tally.counts[step].rejected++
		w.reject(step, err.Error())
	}
	return nil
}

// abort fails the scan at the current row.
func (w *worker) abort(step Step, cause error) error {
	return fatal{fmt.Errorf("%s: %w (%s)", w.place(), cause, step)}
}

// gather returns the cells of some columns, until it is next called.
func (w *worker) gather(columns []column) []table.Cell {
	if cap(w.output) < len(columns) {
		w.output = make([]table.Cell, len(columns))
	}
	cells := w.output[:len(columns)]
	for i := range columns {
		cells[i] = w.cells[columns[i].slot]
	}
	return cells
}

func (w *worker) keep(columns []column) []table.Cell { return cloneCells(w.gather(columns)) }

func cloneCells(cells []table.Cell) []table.Cell {
	size := 0
	for i := range cells {
		size += len(cells[i].Bytes)
	}
	clones := make([]table.Cell, len(cells))
	bytes := make([]byte, 0, size)
	for i, cell := range cells {
		bytes = append(bytes, cell.Bytes...)
		cell.Bytes = bytes[len(bytes)-len(cell.Bytes):]
		clones[i] = cell
	}
	return clones
}

func (w *worker) move(moves []move) {
	for _, m := range moves {
		w.cells[m.to] = w.cells[m.from]
	}
}

func (w *worker) marked(slot int) bool { return w.cells[slot].Type == table.TypeBool }

// Cell implements formula.Row.
func (w *worker) Cell(name int) (table.Cell, *table.Reading) {
	slot := w.scope[name]
	return w.cells[slot], w.program.readings[slot]
}

// test reports whether a condition holds, which no condition does.
func (w *worker) test(f *bound) (bool, error) {
	if f == nil {
		return true, nil
	}
	w.scope = f.scope
	return w.evaluator.Test(f.Formula, w)
}

func (w *worker) evaluate(f *bound) (table.Cell, *table.Reading, error) {
	w.scope = f.scope
	return w.evaluator.Cell(f.Formula, w)
}

var plain table.Reading

func (w *worker) value(slot int) table.Value {
	return w.parser.Value(w.program.readings[slot].OrPlain(), w.cells[slot])
}

// put copies a cell into a slot, so that it means there what it does under its own reading.
func (w *worker) put(slot int, cell table.Cell, reading *table.Reading) {
	into := w.program.readings[slot]
	if reading != into && reading != nil {
		cell = w.parser.Plain(reading, cell)
	}
	// Among cells in a local spelling, only its type shows that a cell is plain.
	if reading != into && into != nil && cell.Type <= table.TypeText {
		switch w.parser.Value(&plain, cell).Kind {
		case table.Number:
			cell.Type = table.TypeNumber
		case table.Date:
			cell.Type = table.TypeDate
		}
	}
	start := len(w.bytes)
	w.bytes = append(w.bytes, cell.Bytes...)
	cell.Bytes = w.bytes[start:]
	w.cells[slot] = cell
}
