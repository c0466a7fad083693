package history

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/compare"
)

// mark is what a run keeps of a difference, for later runs to know it by.
type mark struct {
	id, values uint64
	since      int32
	state      State // not stored
}

const markSize, secondsInDay = 20, 24 * 60 * 60

func dayNumber(date time.Time) int32 { return int32(date.Unix() / secondsInDay) }

func (m mark) age(state State) Age {
	return Age{state, time.Unix(int64(m.since)*secondsInDay, 0).UTC()}
}

func marksOf(r *compare.Result, date time.Time) []mark {
	marks := make([]mark, len(r.Differences))
	in := r.Inspect()
	var buf []byte
	for i := range marks {
		d := &r.Differences[i]
		id, _ := strconv.ParseUint(in.ID(d), 16, 64)
		marks[i] = mark{id: id, since: dayNumber(date)}
		// A sum does not depend on the order of the sources.
		for source := range d.In.All() {
			buf = append(buf[:0], r.Sources[source].Name...)
			buf = append(buf, 0)
			buf = appendHeld(buf, r, in, d, source)
			marks[i].values += xxh3.Hash(buf)
		}
	}
	return marks
}

// appendHeld appends what one source holds in a difference.
func appendHeld(dst []byte, r *compare.Result, in *compare.Inspector, d *compare.Difference, source int) []byte {
	switch {
	case d.Kind.OfAside():
		return append(dst, r.Aside(d).Texts[source]...)
	case d.Record == nil:
		return dst
	case d.Column < 0:
		return append(dst, in.Contents(d.Record, source)...)
	case d.Kind == compare.KindValue:
		return append(dst, in.Value(d.Record, source, d.Column).Text...)
	}
	if d.Kind == compare.KindFormula {
		return append(dst, in.StoredAnywhere(d, source)...)
	}
	cell := in.Cell(d.Record, source, d.Column)
	dst = append(dst, cell.Bytes...)
	dst = append(dst, byte(cell.Type))
	return append(dst, cell.Format.String()...)
}

func writeMarks(w io.Writer, marks []mark) error {
	buf := make([]byte, markSize)
	for _, m := range marks {
		binary.LittleEndian.PutUint64(buf, m.id)
		binary.LittleEndian.PutUint64(buf[8:], m.values)
		binary.LittleEndian.PutUint32(buf[16:], uint32(m.since))
		if _, err := w.Write(buf); err != nil {
			return err
		}
	}
	return nil
}

func (h *History) storedMarks(ctx context.Context, run *Run) ([]mark, error) {
	if run.Damage != nil {
		return nil, run.Damage
	}
	if !run.HasResult() {
		return nil, nil
	}
	data, err := io.ReadAll(h.reader.Stream(ctx, run.Marks))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", run, err)
	}
	marks := make([]mark, 0, len(data)/markSize)
	order := binary.LittleEndian
	for m := range slices.Chunk(data, markSize) {
		marks = append(marks, mark{id: order.Uint64(m), values: order.Uint64(m[8:]), since: int32(order.Uint32(m[16:]))})
	}
	return marks, nil
}
