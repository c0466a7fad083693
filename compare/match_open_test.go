package compare_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/compare"
)

// liveAndRecorded checks a result, and the same as a history gives it back.
func liveAndRecorded(t *testing.T, live *compare.Result, check func(r *compare.Result)) {
	t.Helper()
	var stored bytes.Buffer
	if err := live.Encode(&stored, compare.Annex{}); err != nil {
		t.Fatal(err)
	}
	recorded, _, err := compare.Decode(&stored)
	if err != nil {
		t.Fatal(err)
	}
	check(live)
	check(recorded)
}

func nearPairs(t *testing.T, r *compare.Result, decisions ...compare.Decision) (pairs []string) {
	t.Helper()
	found, err := r.Unpaired(compare.MatchOptions{Decisions: decisions}).NearPairs(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	in := r.Inspect()
	for _, near := range found {
		pairs = append(pairs, fmt.Sprint(in.Key(near.Rows[0].Record), in.Key(near.Rows[1].Record), near.Sure))
	}
	return slices.Sorted(slices.Values(pairs))
}

func TestNearPairs(t *testing.T) {
	a := parse("a", "id|name|city\nk1|Alder|Bonn\nk2|Birch|Lyon\nk3|Cedar Holdings|Oslo\nk4|Damson|Riga\nk5|Elder|Rome")
	b := parse("b", "id|name|city\nK1|Aspen|Graz\nx9|Birch|Lyon\nx7|Cedar Holding|Oslo\nx8|Fir|Pisa\nk5|Elder|Rome")
	c := sheet{name: "c", rows: a.rows, packed: true}
	want := []string{"[k1] [K1] true", "[k2] [x9] true", "[k3] [x7] true"}
	for _, sheets := range [][]sheet{{a, b}, {a, b, c}} {
		liveAndRecorded(t, run(t, keyed("id"), sheets...), func(r *compare.Result) {
			if got := nearPairs(t, r); !slices.Equal(got, want) {
				t.Errorf("%d sources: got %q", len(sheets), got)
			}
			parting := compare.Decision{Apart: true}
			for _, row := range r.Unpaired(compare.MatchOptions{}).Rows {
				if in, source := r.Inspect(), row.Record.In.First(); in.Plain(row.Record, source, 1) == "Birch" {
					parting.Rows = append(
						parting.Rows,
						compare.Pin{Source: r.Sources[source].Name, Contents: in.Contents(row.Record, source)},
					)
				}
			}
			if got := nearPairs(t, r, parting); !slices.Equal(got, []string{want[0], want[2]}) {
				t.Errorf("%d sources, with a pair parted: got %q", len(sheets), got)
			}
		})
	}
}

// bestFor returns the key and reason of the best candidate for the row whose key has some text.
func bestFor(t *testing.T, r *compare.Result, text string) string {
	t.Helper()
	u := r.Unpaired(compare.MatchOptions{})
	keyOf := func(row compare.UnpairedRow) string { return strings.Join(r.Inspect().Key(row.Record), " ") }
	at := slices.IndexFunc(u.Rows, func(row compare.UnpairedRow) bool { return strings.Contains(keyOf(row), text) })
	found, err := u.Candidates(t.Context(), u.Rows[at].Record, 3)
	if err != nil || len(found) == 0 {
		t.Fatalf("%s has no candidate: %v", text, err)
	}
	return keyOf(found[0].UnpairedRow) + ": " + found[0].Why
}

func TestCandidatesOfARecord(t *testing.T) {
	a := parse("a", "id|name\nk1|Alder Works\nk2|Birch and Sons\nk3|Cedar")
	b := parse("b", "id|name\nx1|Birch & Sons\nx2|Alder Wrks\nk3|Cedar")
	liveAndRecorded(t, run(t, keyed("id"), a, b), func(r *compare.Result) {
		for own, want := range map[string]string{"k1": "x2: their values are", "x1": "k2: their values are"} {
			if got := bestFor(t, r, own); !strings.HasPrefix(got, want) {
				t.Errorf("%s: got %s", own, got)
			}
		}
	})
}

func TestCandidatesOfAnItem(t *testing.T) {
	bank, ledger := "Date|Text|Amount\n2026-03-03|WIRE ZELKOVA|640.00", "Posted|Name|Net\n2026-03-02|Zelkova|700.00"
	for i, name := range strings.Fields("Alder Birch Cedar Damson Elder Ginkgo Hazel Juniper") {
		bank += fmt.Sprintf("\n2026-03-1%d|WIRE %s|%d.25", i, name, 100+37*i)
		ledger += fmt.Sprintf("\n2026-03-1%d|%s|%d.25", i, name, 100+37*i)
	}
	r := run(
		t,
		compare.Options{Match: compare.MatchOptions{Infer: true, KeepRows: true}},
		parse("a", bank),
		parse("b", ledger),
	)
	if got := bestFor(t, r, "640"); got != `2026-03-02 700.00 Zelkova: 1 business day apart, both have "ZELKOVA"` {
		t.Error(got)
	}
}
