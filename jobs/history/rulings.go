package history

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/suppress"
)

// Ruling is what was said about a difference on the day of its run. It is
// stored by the names of its fields.
type Ruling struct {
	// Finding is that of the verdict rule that matched, with its evidence.
	Finding *suppress.Finding `json:",omitzero"`
	Verdict string
	Open    bool
	// Suppression is the id of the one that covered it, and Reason and Author are that one's.
	Suppression, Reason, Author string `json:",omitzero"`
	// ApprovedBy is empty unless the job required that.
	ApprovedBy string `json:",omitzero"`
	Owner      string `json:",omitzero"`
}

// stretch is a ruling on some neighbouring differences.
type stretch struct {
	Ruling
	Count int
}

func (e *Entry) writeRulings(w io.Writer) error {
	encoder := json.NewEncoder(w)
	for at := 0; at < e.Rulings.Len(); {
		first := e.Rulings.At(at)
		s := stretch{Ruling: Ruling{Finding: first.Finding, Verdict: first.Verdict(), Open: first.Open()}}
		s.Owner = first.Owner()
		if entry := first.Entry; entry != nil {
			s.Suppression = entry.ID
			s.Reason = entry.Reason
			s.Author = entry.By()
			s.ApprovedBy = entry.ApprovedBy()
		}
		for at+s.Count < e.Rulings.Len() && e.Rulings.At(at+s.Count) == first {
			s.Count++
		}
		if err := encoder.Encode(s); err != nil {
			return err
		}
		at += s.Count
	}
	return nil
}

// Loaded is a run's result, as it was recorded. Close it when done.
type Loaded struct {
	*compare.Result
	Annex compare.Annex
	// Rulings go with the result's differences.
	Rulings []*Ruling
}

// noResult says why a run has no result to read, if it has none.
func noResult(run *Run) error {
	switch {
	case run.Error != "":
		return errors.New(run.Error)
	case ofMany(run):
		return fmt.Errorf("%s compared many tables; open it with tieout review --run %d", run, run.ID)
	}
	return run.Damage
}

// Load returns a run's result, and the ruling that each of its differences had on the day.
func (h *History) Load(ctx context.Context, run *Run) (*Loaded, error) {
	if err := noResult(run); err != nil {
		return nil, err
	}
	result, annex, err := compare.Decode(h.reader.Stream(ctx, run.Result))
	if err != nil {
		return nil, inRun(run, err)
	}
	rulings := make([]*Ruling, 0, len(result.Differences))
	decoder := json.NewDecoder(bufio.NewReader(h.reader.Stream(ctx, run.Rulings)))
	for len(rulings) < len(result.Differences) {
		var s stretch
		if err := decoder.Decode(&s); err != nil {
			result.Close()
			return nil, inRun(run, err)
		}
		for range min(s.Count, len(result.Differences)-len(rulings)) {
			rulings = append(rulings, &s.Ruling)
		}
	}
	return &Loaded{Result: result, Annex: annex, Rulings: rulings}, nil
}
