package store

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/signature"
)

// logged returns a history whose log has: a tag, two runs, a prune of the first, and another tag.
func logged(t *testing.T) *Store {
	s, err := Open(filepath.Join(t.TempDir(), "history.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	ctx := t.Context()
	tag := func(reason string) error {
		return s.WriteLog(ctx, func(w *LogWriter) error {
			state, err := w.See(ctx, "list", []byte(reason))
			entry := &LogEntry{Action: "tag", Author: "maker", Reason: reason, File: "list", State: state}
			return errors.Join(err, w.Append(ctx, entry, []string{reason}))
		})
	}
	first := &Run{}
	record := func(run *Run) error { return s.Record(ctx, run, func(*Writer) error { return nil }) }
	err = errors.Join(
		tag("timing"),
		record(first),
		record(&Run{}),
		s.Remove(ctx, []*Run{first}, "maker", "old"),
		tag("fx"),
	)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestTheLogGivesBackWhatWasAppended(t *testing.T) {
	s := logged(t)
	failed := s.WriteLog(t.Context(), func(w *LogWriter) error {
		return errors.Join(w.Append(t.Context(), &LogEntry{}, nil), errors.New("the file could not be saved"))
	})
	entries, faults, err := s.CheckLog(t.Context())
	if failed == nil || err != nil || faults != nil {
		t.Fatal(failed, err, faults)
	}
	var got []string
	for _, e := range entries {
		var body []string
		if err := s.Reader().LogBody(t.Context(), e, &body); err != nil {
			t.Fatal(err)
		}
		got = append(got, fmt.Sprintf("%d %s %v %v", e.Number, e.Action, e.Runs, body))
	}
	const want = "1 tag [] [timing], 2 run [1] [], 3 run [2] [], 4 prune [1] [], 5 tag [] [fx]"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
	for _, statement := range []string{"DELETE FROM log", "UPDATE log SET entry = ''"} {
		if _, err := s.db.Exec(statement); err == nil {
			t.Errorf("%s was let through", statement)
		}
	}
}

func TestAChangedOrRemovedEntryIsFound(t *testing.T) {
	var forged string
	if err := logged(t).db.QueryRow("SELECT replace(entry, 'maker', 'other') FROM log").Scan(&forged); err != nil {
		t.Fatal(err)
	}
	hash := signature.Digest([]byte(forged))
	rehashed := fmt.Sprintf("UPDATE log SET entry = '%s', hash = '%s' WHERE id = 1", forged, hash)
	const rewind = "; UPDATE sqlite_sequence SET seq = 4 WHERE name = 'log'"
	for statement, want := range map[string]string{
		"UPDATE log SET entry = replace(entry, 'timing', 'fraud')":  "entry 1 of the log is not as it was written",
		"UPDATE log SET entry = replace(entry, 'fx', 'fraud')":      "entry 5 of the log is not as it was written",
		"UPDATE log SET body = (SELECT body FROM log WHERE id = 5)": "entry 1 of the log is not as it was written",
		rehashed:                                "entry 1 of the log is not as it was written",
		"DELETE FROM log WHERE id = 1":          "entry 1 of the log is missing",
		"DELETE FROM log WHERE id IN (2, 3)":    "entries 2 to 3 of the log are missing",
		"DELETE FROM log WHERE id = 5":          "entry 5 of the log is missing",
		"DELETE FROM log":                       "entries 1 to 5 of the log are missing",
		"DELETE FROM log WHERE id = 5" + rewind: "the copy of the list is not as",
		"DELETE FROM seen":                      "the copy of the list is not as",
		"DELETE FROM runs":                      "run 2 is gone",
		"INSERT INTO runs SELECT 3, date, summary, hash FROM runs":              "run 3 is not in the log",
		"DELETE FROM log WHERE id = 3; UPDATE log SET id = id - 1 WHERE id > 3": "entry 3 of the log is not",
	} {
		s := logged(t)
		if _, err := s.db.Exec("DROP TRIGGER log_never_changes; DROP TRIGGER log_never_shrinks; " + statement); err != nil {
			t.Fatal(err)
		}
		expect := func(when string) {
			if _, faults, err := s.CheckLog(t.Context()); err != nil || !strings.Contains(fmt.Sprint(faults), want) {
				t.Errorf("%s%s: got %v (%v), want %q", statement, when, faults, err, want)
			}
		}
		expect("")
		err := s.WriteLog(t.Context(), func(w *LogWriter) error { return w.Append(t.Context(), &LogEntry{}, nil) })
		if err != nil {
			t.Fatal(err)
		}
		expect(", and one more entry")
	}
}
