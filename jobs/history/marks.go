package history

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"runtime"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/scratch"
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

// marks go with the differences of a result. If they are many, the list is
// on a disk that is closed once they are garbage, so its users keep them alive.
type marks struct {
	list []mark
	disk *scratch.Disk
}

// bytesPerMark allows for the marks of two days, beside the result itself.
const bytesPerMark = 400

// newMarks returns an empty list with room for so many. If the disk fails, memory will do.
func newMarks(n int) *marks {
	m := new(marks)
	m.disk = scratch.DiskOf(m, bytesPerMark*int64(n))
	m.list = scratch.Array[mark](m.disk, n)[:0]
	return m
}

func (m *marks) at(i int) mark {
	defer runtime.KeepAlive(m)
	return m.list[i]
}

func marksOf(r *compare.Result, date time.Time) *marks {
	all := newMarks(len(r.Differences))
	in := r.Inspect()
	var buf []byte
	for i := range r.Differences {
		d := &r.Differences[i]
		m := mark{id: in.Number(d), since: dayNumber(date)}
		// A sum does not depend on the order of the sources.
		for source := range d.In.All() {
			buf = append(buf[:0], r.Sources[source].Name...)
			buf = append(buf, 0)
			buf = appendHeld(buf, r, in, d, source)
			m.values += xxh3.Hash(buf)
		}
		all.list = append(all.list, m)
	}
	return all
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

func writeMarks(w io.Writer, all *marks) error {
	defer runtime.KeepAlive(all)
	buf := make([]byte, markSize)
	for _, m := range all.list {
		binary.LittleEndian.PutUint64(buf, m.id)
		binary.LittleEndian.PutUint64(buf[8:], m.values)
		binary.LittleEndian.PutUint32(buf[16:], uint32(m.since))
		if _, err := w.Write(buf); err != nil {
			return err
		}
	}
	return nil
}

func (h *History) storedMarks(ctx context.Context, run *Run) (*marks, error) {
	if run.Damage != nil {
		return nil, run.Damage
	}
	if !run.HasResult() {
		return newMarks(0), nil
	}
	all := newMarks(run.Open + run.Explained)
	stream, order := bufio.NewReader(h.reader.Stream(ctx, run.Marks)), binary.LittleEndian
	buf := make([]byte, markSize)
	for {
		_, err := io.ReadFull(stream, buf)
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", run, err)
		}
		m := mark{id: order.Uint64(buf), values: order.Uint64(buf[8:]), since: int32(order.Uint32(buf[16:]))}
		all.list = scratch.Append(all.disk, all.list, m)
	}
}

// markIndex finds some marks by their ids, which are hashes.
type markIndex struct {
	marks []mark
	// slots have places among those, from 1.
	slots []int32
}

func indexMarks(list []mark, disk *scratch.Disk) markIndex {
	x := markIndex{list, scratch.Array[int32](disk, 2<<bits.Len(uint(len(list))))}
	for i := range list {
		*x.slotOf(list[i].id) = int32(i + 1)
	}
	return x
}

func (x markIndex) slotOf(id uint64) *int32 {
	for at := id; ; at++ {
		if slot := &x.slots[at&uint64(len(x.slots)-1)]; *slot == 0 || x.marks[*slot-1].id == id {
			return slot
		}
	}
}
