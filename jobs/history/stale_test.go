package history

import (
	"testing"
	"time"

	"github.com/tieout-dev/tieout/jobs/store"
)

func TestASourceIsStaleOnceItStaysTheSameForLongerThanUsual(t *testing.T) {
	for _, c := range []struct{ why, rows, want string }{
		{"a daily feed stops", "abcccd", "...!!."},
		{"that it stopped once is no excuse", "abcccdee", "...!!..!"},
		{"nothing is known of a new feed", "aaa", ".!!"},
		{"a slow feed is quiet once it has changed", "aaabbbcccc", ".!!......!"},
		{"old rows come back", "abca", "...!"},
	} {
		var days []*Run
		for i, rows := range []byte(c.rows) {
			source := store.Source{Name: "v", Rows: 1, Contents: store.Hash{rows}}
			days = append(days, &Run{Date: time.Unix(0, 0).AddDate(0, 0, i), Sources: []store.Source{source}})
		}
		stale, got := staleIn(days), ""
		for _, day := range days {
			got += string(".!"[len(stale[day])])
		}
		if got != c.want {
			t.Errorf("%s: %s gives %s, want %s", c.why, c.rows, got, c.want)
		}
	}
}
