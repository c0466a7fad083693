package rules

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// tally accounts for some rows.
type tally struct {
	counts []count // for each step, and then the output
	// rejected are those of the block that a worker is at, and kept the rows of the blocks that are done.
	rejected []rejection
	kept     []rejectedBlock
}

type count struct{ in, filtered, rejected int }

type rejection struct {
	step    int
	message string
}

// rejectedBlock has the line, the step, the sized message and the sized row of each rejection in a block.
type rejectedBlock struct {
	id   blockID
	data []byte
}

func (p *program) newTally() tally { return tally{counts: make([]count, len(p.stages)+1)} }

func (t *tally) reset() {
	clear(t.counts)
	t.rejected, t.kept = nil, nil
}

func (t *tally) add(other *tally) {
	for i, c := range other.counts {
		t.counts[i].in += c.in
		t.counts[i].filtered += c.filtered
		t.counts[i].rejected += c.rejected
	}
	t.kept = append(t.kept, other.kept...)
}

// reject notes the row as it reached a step, with the columns that were left unread.
func (w *worker) reject(step int, message string) {
	w.tally.rejected = append(w.tally.rejected, rejection{step, message})
	columns := w.program.stages[step].before
	cells := w.gather(columns)
	if w.row != nil {
		all := w.unpacker.Split(w.program.projections[w.at.part].all, w.row)
		for i, c := range columns {
			if c.slot < len(w.program.first) {
				cells[i] = all[c.slot]
			}
		}
	}
	if len(w.tally.rejected) == 1 {
		w.rejections = w.rejections[:0]
	}
	data := binary.AppendUvarint(binary.AppendUvarint(w.rejections, uint64(w.line)), uint64(step))
	data = append(binary.AppendUvarint(data, uint64(len(message))), message...)
	w.rejections = w.appendCells(data, cells)
}

// keepRejected puts away the rows that a worker has rejected in its block, on disk once they are many.
func (w *worker) keepRejected() (err error) {
	const shareOfBudget = 64
	if w.tally.rejected == nil {
		return nil
	}
	var data []byte
	if scratch.Shares(shareOfBudget*w.program.rejectedBytes.Add(int64(len(w.rejections)))) > 1 {
		data, err = scratch.Keep(&w.program.rejected, w.rejections)
	} else {
		data = slices.Clone(w.rejections)
	}
	w.tally.kept = append(w.tally.kept, rejectedBlock{w.at.blockID(), data})
	return err
}

// account keeps the tally of a complete pass over a part.
func (p *program) account(part int, t tally) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tallies[part] = t
}

// total returns the tally of all the parts.
func (p *program) total() tally {
	p.mu.Lock()
	defer p.mu.Unlock()
	total := p.newTally()
	for i := range p.tallies {
		total.add(&p.tallies[i])
	}
	return total
}

// Rejection is a row that a step found faulty, as it reached that step.
type Rejection struct {
	Place   table.Place
	Step    Step
	Message string
	Columns []Column
	Cells   []table.Cell
}

// Rejected yields the rejected rows of the last complete scan, in the source's order.
// The cells of each are valid until the next.
func (p *Pipeline) Rejected() iter.Seq[Rejection] {
	return func(yield func(Rejection) bool) {
		for _, program := range p.programs {
			if !p.yieldRejected(program, yield) {
				return
			}
		}
	}
}

func (p *Pipeline) yieldRejected(in *program, yield func(Rejection) bool) bool {
	const blocksPerDrop = 16
	columns := make([][]Column, len(in.stages))
	fields := make([]*table.Projection, len(in.stages))
	var splitter table.Splitter
	blocks := in.total().kept
	slices.SortFunc(blocks, func(a, b rejectedBlock) int { return cmp.Compare(a.id, b.id) })
	defer in.rejected.DropPages()
	for i, block := range blocks {
		for rest := block.data; len(rest) > 0; {
			var line, step int
			var message, row []byte
			line, rest = cutNumber(rest)
			step, rest = cutNumber(rest)
			message, rest = cutSized(rest)
			row, rest = cutSized(rest)
			s := in.stages[step]
			if fields[step] == nil {
				columns[step], fields[step] = p.describe(in, s.before), packedFields(len(s.before))
			}
			place := table.Place{Origin: in.input.Parts[block.id.part()].Origin, Line: line}
			if !yield(Rejection{place, s.Step, string(message), columns[step], splitter.Split(fields[step], row)}) {
				return false
			}
		}
		if i%blocksPerDrop == 0 {
			in.rejected.DropPages()
		}
	}
	return true
}
