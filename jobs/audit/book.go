package audit

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/exit"
	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/internal/yamllist"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/store"
)

// Editor is someone who edits a job's files.
type Editor struct {
	yamllist.Signature
	// Keys say where their SSH key is, for a job that lists approvers.
	Keys signature.Keyring
	// Warn, if set, is told of an edit that was saved and could not be logged.
	Warn func(message string)

	// retraces is the action of an undo or a redo.
	retraces store.Action
}

// book is a job's log while something is entered in it.
type book struct {
	ctx context.Context
	job *job.Job
	// seen has the files as the log last saw them, and log is nil if that cannot be written.
	seen store.Reader
	log  *store.LogWriter
	// fresh is set if the log has yet to see any of them, and saved once the edit has reached one.
	fresh, saved bool
	// partly is the error of an edit of several files that stopped after some. Their entries are kept.
	partly error
	// known may hold the items of one of the lists, which then need not be read again.
	known any
	// unentered gets the entries, if there is no log to take them.
	unentered func(*store.LogEntry, []Deed)
}

// write makes an edit while nobody else can write to the log, so that entries have the order of
// the edits. The files come first: an edit whose entry is lost is entered when next seen.
func (by Editor) write(ctx context.Context, j *job.Job, edit func(*book) error) error {
	return by.writeKnowing(ctx, j, nil, edit)
}

// writeKnowing is write for someone who has the items of a list.
func (by Editor) writeKnowing(ctx context.Context, j *job.Job, known any, edit func(*book) error) error {
	b := &book{ctx: ctx, job: j.Whole(), known: known}
	s, err := store.Open(j.HistoryPath())
	if err != nil {
		return err
	}
	defer s.Close()
	begun, release := false, func() {}
	err = writeLog(ctx, s, b, func() error {
		// Cut short between the file and the log, the edit would lose its author.
		begun, release = true, exit.Hold()
		return edit(b)
	})
	release()
	switch {
	case err == nil || begun && !b.saved:
		return cmp.Or(err, b.partly)
	case !begun && j.Approval.Required():
		return fmt.Errorf("%w; a job that requires approval is not edited without its log", err)
	case !begun:
		if err := edit(&book{ctx: ctx, job: b.job}); err != nil {
			return err
		}
	}
	if by.Warn != nil {
		by.Warn(fmt.Sprintf("the log will have this edit only once it is next seen, and without your name: %v", err))
	}
	return nil
}

// WriteLog enters what was edited by hand, and then all that write appends, or nothing if that fails.
func WriteLog(ctx context.Context, s *store.Store, j *job.Job, write func(*store.LogWriter) error) error {
	b := &book{ctx: ctx, job: j.Whole()}
	return writeLog(ctx, s, b, func() error { return write(b.log) })
}

func writeLog(ctx context.Context, s *store.Store, b *book, write func() error) error {
	if _, err := atomicfile.StateFolder(b.job.Path); err != nil {
		return err
	}
	originals := Files(b.job)
	// Only a history's owner can close it, so it starts as a run by someone else will need it.
	if s.Size() == 0 {
		day, _ := b.job.LatestDelivery(time.Now())
		originals = append(originals, b.job.DataFiles(day)...)
	}
	if err := s.Restrict(ctx, originals); err != nil {
		return err
	}
	return s.WriteLog(ctx, func(w *store.LogWriter) error {
		b.seen, b.log = w.Reader, w
		if err := b.catchUp(); err != nil {
			return err
		}
		return write()
	})
}

// CatchUp enters what was edited by hand, before something else is entered.
func CatchUp(ctx context.Context, w *store.LogWriter, j *job.Job) error {
	return (&book{ctx: ctx, job: j.Whole(), seen: w.Reader, log: w}).catchUp()
}

// Files returns those of a job that its log repeats.
func Files(j *job.Job) []string {
	files := j.Files()
	for _, l := range lists {
		files = append(files, l.path(j))
	}
	return files
}

func (b *book) catchUp() error {
	state, err := b.seen.SeenState(b.ctx, jobFile)
	if err != nil {
		return err
	}
	b.fresh = state == ""
	if err := b.catchUpJob(); err != nil {
		return err
	}
	for _, l := range lists {
		if b.isAsSeen(l) {
			continue
		}
		if err := b.catchUpFile(l); err != nil {
			return err
		}
	}
	return nil
}

func (b *book) catchUpFile(l list) error {
	disk := yamllist.DiskFor(l.path(b.job))
	defer disk.Close()
	text, err := yamllist.Read(l.path(b.job), disk)
	if err != nil {
		return nil // whatever uses the list says so
	}
	return b.catchUpList(l, text)
}

// isAsSeen reports whether a list is surely as the log last saw it, without holding all of it in memory.
func (b *book) isAsSeen(l list) bool {
	file, err := os.Open(l.path(b.job))
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // it was only read
	state, err := b.seen.SeenState(b.ctx, l.name())
	if err != nil || state == "" {
		return false
	}
	digest, err := signature.DigestFrom(file)
	return err == nil && digest == state
}

func (b *book) catchUpList(l list, text []byte) error {
	before, changed, err := b.since(l.name(), text)
	if err != nil || !changed {
		return err
	}
	entry, deeds, err := l.outside(b.job, before, text, b.known)
	if err != nil {
		return nil //nolint:nilerr // a list that cannot be read has no effect, and is entered once it can be
	}
	return b.enterOutside(entry, l.name(), text, deeds)
}

// since reports whether a file is other than the log last saw it, and returns what it was then.
func (b *book) since(file string, text []byte) (before []byte, changed bool, err error) {
	if b.log == nil && b.unentered == nil {
		return nil, false, nil
	}
	state, err := b.seen.SeenState(b.ctx, file)
	if err != nil || state == signature.Digest(text) || state == "" && len(text) == 0 {
		return nil, false, err
	}
	before, err = b.seen.Seen(b.ctx, file)
	return before, true, err
}

func (b *book) enterOutside(entry *store.LogEntry, file string, text []byte, deeds []Deed) error {
	entry.Outside = !b.fresh
	if b.fresh {
		entry.Action = actionFound
	}
	return b.enter(entry, file, text, deeds)
}

// enter adds the entry that tells how a file came to have a text.
func (b *book) enter(entry *store.LogEntry, file string, text []byte, deeds []Deed) (err error) {
	entry.File = file
	if b.log == nil {
		if b.unentered != nil {
			b.unentered(entry, inFull(deeds))
		}
		return nil
	}
	if entry.State, err = b.log.See(b.ctx, file, text); err != nil {
		return err
	}
	if deeds == nil {
		return b.log.Append(b.ctx, entry, nil)
	}
	return b.log.Append(b.ctx, entry, store.LongBody(deeds, inFull))
}
