package signoff

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/store"
)

// State is how far a sign-off has come, in a word.
type State string

// The states.
const (
	Unsigned State = "unsigned"
	Prepared State = "prepared"
	Signed   State = "signed"
	Void     State = "void"
)

// State returns that of a sign-off, given what voids it.
func (s *SignOff) State(void []string) State {
	switch {
	case len(void) > 0:
		return Void
	case s.Prepared == nil:
		return Unsigned
	case s.Reviewed == nil:
		return Prepared
	}
	return Signed
}

// Standing says in a sentence how a sign-off stands, given what voids it.
func (s *SignOff) Standing(void []string) string {
	switch s.State(void) {
	case Void:
		if len(void) > 1 {
			return fmt.Sprintf("void, because %s, and for %s", void[0], words.Count(len(void)-1, "other reason"))
		}
		return "void, because " + void[0]
	case Unsigned:
		return "signed by nobody"
	case Prepared:
		return "prepared by " + s.Prepared.By + ", and not yet reviewed"
	}
	return "prepared by " + s.Prepared.By + " and reviewed by " + s.Reviewed.By
}

// judge sets sign-offs against the job and its history as they are. It reads what they share once.
type judge struct {
	ctx    context.Context
	h      *history.History
	sealer *store.Sealer
	log    func() ([]*history.LogEntry, error)
	lists  func() (*standing, error)
	// sums are those of the files that were hashed, by path.
	sums map[string]string
}

func newJudge(ctx context.Context, h *history.History) *judge {
	j := &judge{ctx: ctx, h: h, sealer: &store.Sealer{Reader: h.Stored()}, sums: map[string]string{}}
	j.log = sync.OnceValues(func() ([]*history.LogEntry, error) {
		entries, faults, err := h.CheckLog(ctx)
		if err == nil && faults != nil {
			err = faults[0]
		}
		return entries, err
	})
	j.lists = sync.OnceValues(func() (*standing, error) { return readStanding(h.Job) })
	return j
}

// Void names each change that voids a sign-off, and is nil if it stands. What cannot be checked voids it too.
// It reads all that the sign-off's runs hold.
func (b *Book) Void(s *SignOff) []string {
	if s.Withdrawal != "" {
		return []string{s.Withdrawal}
	}
	j := b.judge
	void := slices.Concat(j.laterRuns(s), j.runs(s), j.job(s), j.decisions(s))
	if err := s.CheckStamps(); err != nil {
		void = append(void, err.Error())
	}
	if err := j.checkLog(s); err != nil {
		void = append(void, "the log does not check: "+err.Error())
	}
	if void == nil && s.OfStreak() {
		if streak := j.h.Streak(j.ctx, s.Period().To, s.Needed); !streak.Passed() {
			void = append(void, notPassedError{streak}.Error())
		}
	}
	return void
}

// checkLog fails if the log is broken, or is not the one that the record was made after.
func (j *judge) checkLog(s *SignOff) error {
	entries, err := j.log()
	if err == nil && s.LastEntry > 0 && (s.LastEntry > len(entries) || entries[s.LastEntry-1].Hash != s.Log) {
		return errors.New("it was rewritten")
	}
	return err
}

func (j *judge) laterRuns(s *SignOff) (void []string) {
	for _, run := range j.h.Runs {
		if run.ID <= s.LastRun || !s.Period().Has(run.Date) {
			continue
		}
		if slices.ContainsFunc(s.Sealed(), func(day Day) bool { return day.Date.Equal(run.Date) }) {
			void = append(void, fmt.Sprintf("%s was run again, as run %d", run.Day(), run.ID))
		} else {
			void = append(void, run.String()+" was recorded within the streak")
		}
	}
	return void
}

func (j *judge) runs(s *SignOff) (void []string) {
	for _, day := range s.Sealed() {
		if err := day.CheckSeal(j.ctx, j.h, j.sealer); err != nil {
			void = append(void, err.Error())
			continue
		}
		void = append(void, j.inputs(day.Find(j.h))...)
		for _, earlier := range day.Earlier {
			if replaced := (Day{Date: day.Date, Run: &earlier}); replaced.Find(j.h) == nil {
				void = append(void, replaced.String()+" is gone")
			}
		}
	}
	return void
}

// CheckSeal fails unless a history has the day's run as it was signed.
func (d Day) CheckSeal(ctx context.Context, h *history.History, sealer *store.Sealer) error {
	run := d.Find(h)
	if run == nil {
		return fmt.Errorf("%s is gone", d)
	}
	switch seal, err := sealer.Seal(ctx, run); {
	case errors.Is(err, store.ErrDamaged):
		return fmt.Errorf("%s is damaged", d)
	case err != nil:
		return fmt.Errorf("%s cannot be read: %w", d, err)
	case seal != d.Run.Seal || !run.Date.Equal(d.Date):
		return fmt.Errorf("%s is not as it was signed", d)
	}
	return nil
}

// inputs finds the corrected and the late files for a run's day. A file that is gone says nothing, and
// neither does one whose name is not that day's own: the next delivery takes its place.
func (j *judge) inputs(run *history.Run) (void []string) {
	inputs, err := j.h.InputsOf(j.ctx, run)
	if err != nil {
		return []string{err.Error()}
	}
	own := filesOfTheDay(j.h.Job, run.Date)
	// sources are those that read such a file, and not one that was given in its place.
	known, sources := map[string]bool{}, map[string]bool{}
	for _, input := range inputs {
		known[input.Path] = true
		path := j.h.Job.Beside(filepath.FromSlash(input.Path))
		if input.SHA256 == "" || own[input.Path] == "" {
			continue
		}
		sources[input.Source] = true
		if _, hashed := j.sums[path]; !hashed {
			j.sums[path], _ = feeds.HashFile(j.ctx, path) // one that cannot be read is as good as gone
		}
		if sum := j.sums[path]; sum != "" && sum != input.SHA256 {
			void = append(void, fmt.Sprintf("%s is no longer the file that %s read", input.Path, run))
		}
	}
	for _, path := range slices.Sorted(maps.Keys(own)) {
		if !known[path] && sources[own[path]] {
			void = append(void, fmt.Sprintf("%s is a file of that day which %s did not read", path, run))
		}
	}
	return slices.Compact(void)
}

// filesOfTheDay returns the files that a job reads on a date, by names that hold the day, each with its source.
func filesOfTheDay(j *job.Job, date time.Time) map[string]string {
	files := map[string]string{}
	for _, source := range slices.Concat(j.Sources, j.Tables) {
		source.Patterns = slices.DeleteFunc(slices.Clone(source.Patterns), func(pattern string) bool {
			return !j.NamesDay(pattern, date)
		})
		if len(source.Patterns) == 0 {
			continue
		}
		paths, _, _ := j.Resolve(&source, date) // they may be gone
		for _, path := range paths {
			files[j.Relative(path)] = source.Name
		}
	}
	return files
}

func (j *judge) job(s *SignOff) (void []string) {
	now, err := j.h.Job.Text()
	if err != nil {
		return []string{"the job cannot be read: " + err.Error()}
	}
	if fields := editedFields([]byte(s.JobText), now); fields != nil {
		void = append(void, "the job was edited, in "+words.List(fields))
	}
	if name := j.h.Job.Name(); name != s.Job {
		void = append(void, "it was made for the job "+words.Quote(s.Job))
	}
	return append(void, job.EditedStylesheets(s.Stylesheets, j.h.Job.Stylesheets())...)
}

// editedFields names the fields in which two texts of a job differ. Comments and layout do not count.
func editedFields(before, after []byte) (names []string) {
	was, now := fieldsOf(before), fieldsOf(after)
	for _, fields := range []map[string]string{was, now} {
		for name := range fields {
			if was[name] != now[name] {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func fieldsOf(text []byte) map[string]string {
	tops, err := yamlfile.Documents(text)
	if err != nil || len(tops) == 0 {
		return map[string]string{"its text": string(text)}
	}
	fields := map[string]string{}
	for pair := range slices.Chunk(tops[0].Content, 2) {
		fields[pair[0].Value] = yamlfile.GistInOrder(pair[1])
	}
	var included []string
	for _, top := range tops[1:] {
		included = append(included, yamlfile.GistInOrder(top))
	}
	fields["a file that it includes"] = strings.Join(included, "\n")
	return fields
}

// Status is how a sign-off stands at some moment.
type Status struct {
	At   time.Time
	Void []string
	// Since may say what was recorded for later days.
	Since string
}

// Status returns that of a sign-off now.
func (b *Book) Status(s *SignOff) Status {
	return Status{At: time.Now(), Void: b.Void(s), Since: b.since(s)}
}

// since says what was recorded for later days than a sign-off's, if anything was. That voids nothing.
func (b *Book) since(s *SignOff) string {
	later := slices.DeleteFunc(b.Days(), func(run *history.Run) bool { return !run.Date.After(s.Period().To) })
	if len(later) == 0 {
		return ""
	}
	last := later[len(later)-1]
	return fmt.Sprintf(
		"%s, up to %s, on which %s",
		words.Count(len(later), "later day"),
		last.Day(),
		history.Outcome(last),
	)
}
