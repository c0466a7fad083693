package reconcile_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/suppress"
)

var rounds = flag.Int("rounds", 4, "how many feeds TestNoMutationMatches tries each mutation on, in each format")

// TestNoMutationMatches guards the promise that a match is true: after one change
// that carries meaning, anywhere in a file, the result is a difference or an error.
func TestNoMutationMatches(t *testing.T) {
	tried, refused := 0, 0
	for _, name := range slices.Sorted(maps.Keys(formats)) {
		format := formats[name]
		for seed := range uint64(*rounds) {
			fresh := func() *feed { return newFeed(rand.New(rand.NewPCG(seed, 1))) }
			// Were a feed not to match itself, no mutation of it would prove anything.
			// A sheet that is not read keeps even that from matching.
			status, err := format.compare(t, fresh(), fresh(), seed)
			if err != nil || (status == suppress.Match) == (format.holds&hasOtherSheet != 0) {
				t.Fatalf("%s, seed %d: against itself: %s, %v", name, seed, status, err)
			}
			random := rand.New(rand.NewPCG(seed, 2))
			for _, m := range mutations {
				if m.needs&^format.holds != 0 {
					continue
				}
				changed := fresh()
				m.apply(changed, random, 1+random.IntN(len(changed.rows)-1))
				tried++
				switch status, err := format.compare(t, fresh(), changed, seed); {
				case err != nil:
					refused++
				case status.Clean():
					t.Errorf("%s, seed %d: a match after a change of %s:\n%q\n%q", name, seed, m.name, *fresh(), *changed)
				}
			}
		}
	}
	t.Logf("%d mutations, of which %d were refused", tried, refused)
}

// compare compares two feeds. The seed decides their order, and whether the key is given.
func (f format) compare(t *testing.T, a, b *feed, seed uint64) (suppress.Status, error) {
	if seed&1 != 0 {
		a, b = b, a
	}
	folder := t.TempDir()
	var arguments []job.Argument
	for i, one := range []*feed{a, b} {
		path := filepath.Join(folder, fmt.Sprintf("%d.%s", i, f.extension))
		f.write(one, path)
		arguments = append(arguments, job.Argument{Path: path})
	}
	request := reconcile.Request{Job: must(job.FromFiles(arguments)), Overrides: job.Overrides{Settings: f.settings}}
	if seed&2 != 0 {
		request.Overrides.Key = []string{cmp.Or(f.key, "id")}
	}
	session := new(review.Session)
	defer session.Close()
	r, err := session.Open(t.Context(), request, nil)
	if err != nil {
		return "", err
	}
	return r.Status(), nil
}

func TestEveryReaderIsMutated(t *testing.T) {
	var mutated []string
	for _, format := range formats {
		mutated = append(mutated, format.reader)
	}
	for _, reader := range sources.FormatNames() {
		if !slices.Contains(mutated, reader) {
			t.Errorf("no feed is written as %s; add it to formats", reader)
		}
	}
}
