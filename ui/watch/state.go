package watch

import (
	"encoding/json"
	"io"
	"maps"
	"os"
	"time"

	"github.com/tieout-dev/tieout/internal/atomicfile"
)

// state is what a watch must remember beside the history. Losing it repeats a
// message at worst, and never a run.
type state struct {
	// Started is set from before a run is recorded until it is published.
	Started *started `json:",omitzero"`
	// Told has the events that the job's command was called for, with when.
	Told map[string]time.Time

	path string
}

type started struct {
	Date time.Time
	// After is the number of the last run before it.
	After int
}

func loadState(path string) *state {
	s := &state{path: path}
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, s)
	}
	if err != nil || s.Told == nil {
		s.Started = nil
		s.Told = map[string]time.Time{}
	}
	return s
}

func (s *state) save() error {
	return atomicfile.Write(s.path, func(w io.Writer) error { return json.NewEncoder(w).Encode(s) })
}

// remember records an event, and reports whether it is news.
func (s *state) remember(event string, now time.Time) bool {
	const memory = 400 * day
	if _, told := s.Told[event]; told {
		return false
	}
	maps.DeleteFunc(s.Told, func(_ string, when time.Time) bool { return now.Sub(when) > memory })
	s.Told[event] = now
	_ = s.save() // on a full disk, it is still remembered until a restart
	return true
}
