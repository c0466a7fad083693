package history

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
)

// rejections are the keys of the rows that one source rejected in one run.
type rejections struct {
	sets []*keySet
	// keyless counts the rows that were rejected before any column of the key was made.
	keyless int
	// texts has each key as one text, which tells the same row in another run.
	texts map[string]bool
}

// keySet has the keys of rejected rows that had the same columns of the key. A
// row that lacks some, as before an explode, stands for all that it would have made.
type keySet struct {
	names    []string
	readings []table.Reading
	keys     map[string]bool
}

// rejectedIn returns what the run's result says that a source rejected.
func (h *History) rejectedIn(ctx context.Context, run *Run, name string) (*rejections, error) {
	found := &rejections{texts: map[string]bool{}}
	if run.Damage != nil || run.Source(name).Rejected == 0 {
		return found, nil
	}
	r, _, err := compare.Decode(h.reader.Stream(ctx, run.Result))
	if err != nil {
		return nil, inRun(run, err)
	}
	defer r.Close()
	source := slices.IndexFunc(r.Sources, func(s compare.SourceSummary) bool { return s.Name == name })
	in := r.Inspect()
	var columns []string
	var set *keySet
	var key []int
	for _, record := range r.Records {
		if record.Rejection == nil || !record.In.Has(source) {
			continue
		}
		if set == nil || !slices.Equal(columns, record.Rejection.Columns) {
			columns = record.Rejection.Columns
			set = found.setFor(r, source, columns)
			key = table.MatchNames(r.ColumnNames(), set.names)
		}
		if len(set.names) == 0 {
			found.keyless++
			continue
		}
		set.keys[set.keyOf(in, record, source, key)] = true
		found.texts[in.KeyText(record)] = true
	}
	return found, nil
}

// setFor returns the set for the rows that were rejected with some columns.
func (r *rejections) setFor(result *compare.Result, source int, columns []string) *keySet {
	set := &keySet{keys: map[string]bool{}}
	for _, c := range result.Key {
		if name := result.Columns[c].Name; table.FindName(columns, name) >= 0 {
			set.names = append(set.names, name)
			set.readings = append(set.readings, result.Reading(source, c).Plain())
		}
	}
	for _, known := range r.sets {
		if slices.Equal(known.names, set.names) {
			return known
		}
	}
	r.sets = append(r.sets, set)
	return set
}

func (k *keySet) keyOf(in *compare.Inspector, record *compare.Record, source int, columns []int) string {
	var parser table.Parser
	var key []byte
	for i, c := range columns {
		text := parser.Value(&k.readings[i], in.PlainCell(record, source, c)).Text
		key = append(binary.AppendUvarint(key, uint64(len(text))), text...)
	}
	return string(key)
}

// among returns those of a result's records that have a rejected key.
func (r *rejections) among(result *compare.Result, records []*compare.Record) []*compare.Record {
	in := result.Inspect()
	rejected := map[*compare.Record]bool{}
	for _, set := range r.sets {
		columns := table.MatchNames(result.ColumnNames(), set.names)
		if slices.Contains(columns, -1) {
			continue
		}
		for _, record := range records {
			if set.keys[set.keyOf(in, record, record.In.First(), columns)] {
				rejected[record] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(records), func(record *compare.Record) bool { return !rejected[record] })
}
