package audit

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/store"
)

// What the log calls the job's file, and the version of it that was last approved.
const (
	jobFile   = "job"
	basisFile = "approved job"
)

// JobID is the id of a change of the job.
const JobID = "job"

// Revise writes a revision of a job, and enters it. what names it.
// It returns the job in force, which is still the one before if the revision waits.
func Revise(revision job.Revision, what string, by Editor) (inForce *job.Job, err error) {
	revised, err := revision.Job()
	if err != nil {
		return nil, err
	}
	before := revised
	if !revision.Fresh() {
		if before, err = job.LoadToDecide(revised.Path); err != nil {
			return nil, err
		}
	}
	p := &preparer{by: by, job: before}
	defer p.close()
	err = by.write(context.Background(), before, func(b *book) error {
		if err := revision.Commit(); err != nil {
			return err
		}
		b.saved = true
		entry := &store.LogEntry{Action: cmp.Or(by.retraces, actionJob), Author: by.Author, Reason: sqldb.HideSecrets(what)}
		if before.Approval.Required() {
			if err := before.Submit(p.submit, entry.Reason); err != nil {
				return err
			}
		}
		return b.enterJob(entry)
	})
	if err != nil {
		return nil, err
	}
	return job.Load(revised.Path)
}

// enterJob enters an edit of the job that has just been saved.
func (b *book) enterJob(entry *store.LogEntry) error {
	now, err := job.LoadToDecide(b.job.Path)
	if err != nil {
		return err
	}
	text, err := now.AsWritten().Text()
	if err != nil {
		return err
	}
	before, changed, err := b.since(jobFile, text)
	if err != nil || !changed {
		return err
	}
	return b.enter(entry, jobFile, text, tellJob(entry, now, before, text))
}

func (b *book) catchUpJob() error {
	if b.log != nil {
		if err := b.restoreRecord(); err != nil {
			return err
		}
		_ = b.job.Hold() // whoever next can write the files does
	}
	now, err := job.LoadToDecide(b.job.Path)
	if err != nil {
		return nil //nolint:nilerr // a job that cannot be read has no effect, and is entered once it can be
	}
	text, err := now.AsWritten().Text()
	if err != nil {
		return err
	}
	before, changed, err := b.since(jobFile, text)
	if changed && err == nil {
		entry := &store.LogEntry{Action: actionJob}
		err = b.enterOutside(entry, jobFile, text, tellJob(entry, now, before, text))
	}
	if err != nil {
		return err
	}
	return b.catchUpBasis(now)
}

// catchUpBasis enters a version of the job that has come to count as approved, but not here.
func (b *book) catchUpBasis(now *job.Job) error {
	if err := b.keepRecord(now); err != nil {
		return err
	}
	text, how := now.Basis()
	before, changed, err := b.since(basisFile, text)
	if err != nil || !changed {
		return err
	}
	entry := &store.LogEntry{Action: actionJob, What: "the job that changes are set against: " + how}
	if text == nil {
		entry.What = "the record of the approved job was removed, so changes no longer wait"
		return b.enterOutside(entry, basisFile, text, nil)
	}
	if loosened := loosenings(now.Path, before, text); loosened != nil {
		entry.What += "; " + strings.Join(loosened, "; ")
	}
	return b.enterOutside(entry, basisFile, text, []Deed{deedOfLines(entry, changedLines(before, text))})
}

// tellJob has an entry say how the job's file came from one text to another.
func tellJob(entry *store.LogEntry, now *job.Job, before, after []byte) []Deed {
	loosened := loosenings(now.Path, before, after)
	deed := deedOfLines(entry, changedLines(before, after))
	switch {
	case before == nil:
		entry.What = "the job"
	case loosened != nil:
		entry.What = "the job: " + strings.Join(loosened, "; ")
	default:
		entry.What = "the job, in " + words.Count(max(lineCount(deed.Before), lineCount(deed.After)), "line")
	}
	if now.Waiting != nil {
		entry.What += "; it waits for approval"
	}
	deed.About = entry.What
	return []Deed{deed}
}

func lineCount(text string) int { return len(slices.Collect(strings.Lines(text))) }

// loosenings are those between two texts of a job, as far as both can be read.
func loosenings(path string, before, after []byte) (sentences []string) {
	was, errBefore := job.FromText(path, before)
	now, errAfter := job.FromText(path, after)
	if cmp.Or(errBefore, errAfter) != nil {
		return nil
	}
	for _, loosening := range now.LooserThan(was) {
		sentences = append(sentences, loosening.Sentence)
	}
	return sentences
}

func deedOfLines(entry *store.LogEntry, changed []string) Deed {
	var lost, gained []string
	for _, line := range changed {
		if line[0] == '-' {
			lost = append(lost, line[1:])
		} else {
			gained = append(gained, line[1:])
		}
	}
	deed := Deed{Action: entry.Action, ID: JobID, About: entry.What}
	deed.Before, deed.After = strings.Join(lost, "\n"), strings.Join(gained, "\n")
	return deed
}

// changedLines returns those that a text lost, after a minus, and those that it gained, after a plus.
func changedLines(before, after []byte) (changed []string) {
	const headingLines = 3
	lines := strings.Split(string(diff.Diff("", before, "", after)), "\n")
	for _, line := range lines[min(headingLines, len(lines)):] {
		if strings.HasPrefix(line, "-") || strings.HasPrefix(line, "+") {
			changed = append(changed, strings.TrimSuffix(line, "\r"))
		}
	}
	return changed
}
