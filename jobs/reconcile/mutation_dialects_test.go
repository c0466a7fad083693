package reconcile_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func init() {
	for name, f := range map[string]format{
		"a dump":           {holds: grid, write: inFile(dump)},
		"literal quotes":   {holds: grid, write: inFile(withRemark("\t", `"A grade`))},
		"undoubled quotes": {holds: grid, write: inFile(withRemark(",", `"12" pipe"`))},
		"escaped quotes":   {holds: grid, write: inFile(withRemark(",", `"12\" pipe"`))},
		"a long separator": {holds: grid, write: inFile(withRemark("~|~", "a|b"))},
		"padded pages":     {holds: grid, write: inFile(paged)},
		"a list with bars": {holds: grid, write: inFile(ruled("|", "|"))},
		"a spool":          {holds: grid, write: inFile(ruled("", " "))},
		"row names":        {holds: hasHeader, write: inFile(withRowNames)},
	} {
		f.extension = "txt"
		formats[name] = f
	}
}

// A file with no header has no column called id, so it is tried only with the seeds that give no key.
func TestNoMutationMatchesWithoutAHeader(t *testing.T) {
	headerless := format{extension: "csv", write: inFile(func(f *feed, w io.Writer) { writeLines(w, ",", f.rows...) })}
	for seed := range uint64(2) {
		fresh := func() *feed { return newFeed(rand.New(rand.NewPCG(seed, 1))) }
		random := rand.New(rand.NewPCG(seed, 2))
		for _, m := range mutations {
			if m.needs != 0 {
				continue
			}
			changed := fresh()
			m.apply(changed, random, 1+random.IntN(len(changed.rows)-1))
			if status, err := headerless.compare(t, fresh(), changed, seed); err != nil || status.Clean() {
				t.Errorf("seed %d, after a change of %s: %s, %v", seed, m.name, status, err)
			}
		}
	}
}

func writeLines(w io.Writer, separator string, lines ...[]string) {
	for _, line := range lines {
		fmt.Fprintln(w, strings.Join(line, separator))
	}
}

// stamp is the feed's trailer as a line that is set aside.
func (f *feed) stamp() string { return "Exported with " + strings.Join(f.trailer, " ") }

// withRemark adds a column whose text is written in some odd way.
func withRemark(separator, remark string) func(*feed, io.Writer) {
	return func(f *feed, w io.Writer) {
		writeLines(w, separator, f.above...)
		writeLines(w, separator, slices.Concat(f.header, []string{"remark"}))
		for _, row := range f.rows {
			writeLines(w, separator, slices.Concat(row, []string{remark}))
		}
		fmt.Fprintf(w, "\n%s\n", f.stamp())
	}
}

func dump(f *feed, w io.Writer) { withRemark("\t", `\N`)(f, w) }

func paged(f *feed, w io.Writer) {
	for page := range slices.Chunk(f.rows, 2) {
		writeLines(w, ";", slices.Concat(f.above, [][]string{f.header}, page)...)
		fmt.Fprint(w, "\f")
	}
	fmt.Fprintf(w, "\n%s\n\x1a\x00\x00\x00", f.stamp())
}

func ruled(frame, divider string) func(*feed, io.Writer) {
	return func(f *feed, w io.Writer) {
		writeLines(w, " ", f.above...)
		rule := slices.Repeat([]string{strings.Repeat("-", 16)}, len(f.header))
		for _, line := range slices.Concat([][]string{f.header, rule}, f.rows) {
			cells := make([]string, len(line))
			for i, cell := range line {
				cells[i] = fmt.Sprintf("%-16s", cell)
			}
			fmt.Fprintln(w, frame+strings.Join(cells, divider)+frame)
		}
		fmt.Fprintf(w, "\n%s\n", f.stamp())
	}
}

func withRowNames(f *feed, w io.Writer) {
	writeLines(w, "\t", f.header)
	for i, row := range f.rows {
		writeLines(w, "\t", slices.Concat([]string{fmt.Sprint("r", i)}, row))
	}
}
