package history

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

// Ruling is what was said about a difference on the day of its run.
type Ruling struct {
	// Finding is that of the verdict rule that matched, with its evidence.
	Finding *suppress.Finding `json:",omitzero"`
	Verdict string
	Open    bool
	// Suppression is the id of the one that covered it, and Reason and Author are that one's.
	Suppression, Reason, Author string `json:",omitzero"`
}

// stretch is a ruling on some neighbouring differences.
type stretch struct {
	Ruling
	Count int
}

func (c *recorder) writeRulings(w io.Writer) error {
	encoder := json.NewEncoder(w)
	for rest := c.review.Outcome.Rulings; len(rest) > 0; {
		first := rest[0]
		s := stretch{Ruling: Ruling{Finding: first.Finding, Verdict: first.Verdict(), Open: first.Open()}}
		if entry := first.Entry; entry != nil {
			s.Suppression, s.Reason, s.Author = entry.ID, entry.Reason, entry.Author
		}
		for s.Count < len(rest) && rest[s.Count] == first {
			s.Count++
		}
		if err := encoder.Encode(s); err != nil {
			return err
		}
		rest = rest[s.Count:]
	}
	return nil
}

// Result returns a run's result, and the ruling that each of its differences had on the day.
func (h *History) Result(ctx context.Context, run *Run) (*compare.Result, []*Ruling, error) {
	if run.Damage != nil {
		return nil, nil, run.Damage
	}
	result, err := compare.Decode(h.reader.Stream(ctx, run.Result))
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", run, err)
	}
	rulings := make([]*Ruling, 0, len(result.Differences))
	for decoder := json.NewDecoder(bufio.NewReader(h.reader.Stream(ctx, run.Rulings))); len(rulings) < len(result.Differences); {
		var s stretch
		if err := decoder.Decode(&s); err != nil {
			result.Close()
			return nil, nil, fmt.Errorf("%s: %w", run, err)
		}
		for range s.Count {
			rulings = append(rulings, &s.Ruling)
		}
	}
	return result, rulings, nil
}

// Request returns a request that opens a recorded run, without the feeds, and
// with today's suppressions laid over it.
func Request(request review.Request, which Selector) review.Request {
	notes := request.Notes
	request.Recorded = func(ctx context.Context, request review.Request) (*review.Review, error) {
		request.Notes = notes // a reload brings those of the last opening
		h, err := Open(ctx, request.Job)
		if err != nil {
			return nil, err
		}
		defer h.Close()
		run, err := h.Find(which)
		if err != nil {
			return nil, err
		}
		return h.review(ctx, request, run)
	}
	return request
}

func (h *History) review(ctx context.Context, request review.Request, run *Run) (*review.Review, error) {
	request.AsOf = run.Date
	notes := []string{fmt.Sprintf("%s, recorded at %s", run, run.Recorded.Local().Format("2006-01-02 15:04 MST"))}
	r, err := review.From(request, func(r *review.Review) error {
		result, rulings, err := h.Result(ctx, run)
		if err != nil {
			return err
		}
		r.Run, r.Result = run.ID, result
		if slices.ContainsFunc(rulings, func(ruling *Ruling) bool { return ruling.Finding != nil }) {
			for _, ruling := range rulings {
				r.Findings = append(r.Findings, ruling.Finding)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	// Damage to the day before must not keep this one from being looked at.
	if ages, err := h.Ages(ctx, r); err == nil {
		notes = append(notes, ages.notes()...)
	} else {
		notes = append(notes, "the ages of the differences are not known: "+err.Error())
	}
	if r.Outcome.Open != run.Open {
		notes = append(notes, fmt.Sprintf("today's suppressions apply; on the day, %s %s open", words.Number(run.Open), words.Pick(run.Open, "was", "were")))
	}
	r.Notes = slices.Concat(request.Notes, notes)
	return r, nil
}
