package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/internal/words"
)

// Run is the summary of one recorded execution of a job, or of one of its many tables. It is stored
// as JSON by the names of its fields, so none may be renamed, and a new one is left out when empty.
type Run struct {
	// ID counts the runs from 1, in the order of recording. Pruning frees no number.
	ID int
	// Date is the as-of date, and Recorded the moment at which the run started.
	Date, Recorded time.Time
	Author         string

	// Status, Open, Explained and Verdicts are as they were on the day.
	Status          string
	Open, Explained int
	Verdicts        map[string]int
	// Partial says why the run proves less than a whole one would, if it does.
	Partial string `json:",omitempty"`
	// Overrides are the arguments and flags that were laid over the job, without their secrets.
	Overrides []string `json:",omitempty"`

	// Key is empty if whole rows were compared.
	Key     []string
	Rows    compare.RowCounts
	Cells   compare.CellCounts
	Sources []Source
	Inputs  []Input
	// Delivery is the same for runs whose inputs were the same byte for byte. It is zero if that is not known.
	Delivery Hash `json:",omitzero"`
	// OpenChecks counts the checks that failed and were not tagged. Checked has the sources and tables that had any.
	OpenChecks int                `json:",omitzero"`
	Checked    map[string]Checked `json:",omitempty"`
	// Stylesheets have a hash of each that the job ran, by its path.
	Stylesheets map[string]string `json:",omitempty"`
	// Previous is the run that the ages of the differences were counted from, or 0.
	Previous int

	// Lists name the blobs that hold the job's lists, as they were when the run started.
	Lists map[string]Hash `json:",omitempty"`
	// The blobs that hold the rest.
	Job                            Hash
	Result, Rulings, Marks, Scores Hash `json:",omitzero"`
	// Brought and Forward hold the open items that it started with and hands on, if its job carries them.
	Brought, Forward Hash `json:",omitzero"`

	// Tables is set for a run of many. Its figures are their sums, and it has no result of its own.
	Tables *Tables `json:",omitempty"`

	// Table names one of many. Error says why it has no result, if it has none.
	Table, Error string `json:",omitempty"`
	// MissingFrom names the sources that lacked it, and Gone is set if all did.
	MissingFrom []string `json:",omitempty"`
	Gone        bool     `json:",omitempty"`
	// Usual has the rows that sources are checked against next, where its own set no standard.
	Usual map[string]Usual `json:",omitempty"`

	// Damage is set if the summary is not as it was recorded. Only ID and Date are then filled, and may be wrong.
	Damage error `json:"-"`
}

// Source is one source of a run.
type Source struct {
	Name                          string
	Rows, Only, Missing, Rejected int
	// ShortOf is its usual rows, if it had under half of them and nothing explained that.
	ShortOf int `json:",omitzero"`
	// Snapshot is zero if the rows were not kept.
	Snapshot Hash `json:",omitzero"`
	// Traits is zero if it takes no more than the snapshot to compare the rows again.
	Traits Hash `json:",omitzero"`
	// Contents is the same for runs in which it had the same rows. It is zero if that is not known.
	Contents Hash `json:",omitzero"`
}

// Checked is what the checks of a source saw, for those of the next run.
type Checked struct {
	Rows    int
	Figures map[string]string
	// Failed is set if one of them was left open.
	Failed bool `json:",omitzero"`
}

// Usual is how many rows a source had, in the run that In names.
type Usual struct {
	Rows int
	In   string
}

// Input is a file or a database that a run read.
type Input struct {
	// Source is the source or table that read it.
	Source string
	// Path is relative to the job, or a URL without its secrets.
	Path string
	// The rest is known only of files.
	Size     int64     `json:",omitzero"`
	Modified time.Time `json:",omitzero"`
	SHA256   string    `json:",omitzero"`
}

// IsFile reports whether the input is no database and no pipe.
func (i *Input) IsFile() bool { return !i.Modified.IsZero() }

// HasResult is false of a table that failed, and of the whole of many.
func (r *Run) HasResult() bool { return r.Tables == nil && r.Error == "" }

// Source returns the source with a name, or nil.
func (r *Run) Source(name string) *Source {
	if at := slices.IndexFunc(r.Sources, func(s Source) bool { return s.Name == name }); at >= 0 {
		return &r.Sources[at]
	}
	return nil
}

// Day is the as-of date as text.
func (r *Run) Day() string { return r.Date.Format(time.DateOnly) }

// String names the run as in "run 12 of 2027-01-04".
func (r *Run) String() string { return fmt.Sprintf("run %d of %s", r.ID, r.Day()) }

// DescribeRuns says how many some runs are, and of which dates. They are in order, and at least one.
func DescribeRuns(runs []*Run) string {
	return fmt.Sprintf("%s, from %s to %s", words.Count(len(runs), "run"), runs[0].Day(), runs[len(runs)-1].Day())
}

// Runs returns every run by date, and those of one date in the order of recording.
func (r Reader) Runs(ctx context.Context) ([]*Run, error) {
	if version, err := r.store.version(ctx, r.from); version == 0 {
		return nil, err
	}
	var runs []*Run
	err := each(ctx, r.from, "SELECT id, date, summary, hash FROM runs ORDER BY date, id", func(rows *sql.Rows) error {
		var id int
		var date, summary, hash []byte
		if err := rows.Scan(&id, &date, &summary, &hash); err != nil {
			return err
		}
		run := &Run{}
		sum := hashOf(summary)
		sound := string(sum[:]) == string(hash)
		if sound {
			err := json.Unmarshal(summary, run)
			sound = err == nil && run.ID == id && run.Day() == string(date)
		}
		if !sound {
			run = &Run{ID: id, Damage: r.store.damaged(fmt.Sprintf("the summary of run %d is not as it was recorded", id))}
			run.Date, _ = time.Parse(time.DateOnly, string(date))
		}
		runs = append(runs, run)
		return nil
	})
	return runs, r.store.explain(err)
}

// Record adds a run, whole or not at all. fill stores its blobs and completes its
// summary, while no other run can be recorded.
func (s *Store) Record(ctx context.Context, run *Run, fill func(*Writer) error) error {
	return s.change(ctx, func(tx *sql.Tx) error {
		const nextID = "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'runs'"
		if err := tx.QueryRowContext(ctx, nextID).Scan(&run.ID); err != nil {
			return err
		}
		w := &Writer{Reader: Reader{s, tx}, tx: tx, run: run.ID}
		if err := fill(w); err != nil {
			return err
		}
		summary, err := json.Marshal(run)
		if err != nil {
			return err
		}
		if err := w.insert(ctx, run, summary); err != nil {
			return err
		}
		entry := &LogEntry{Action: ActionRun, Author: run.Author, What: run.told(), Runs: []int{run.ID}}
		entry.State = signature.Digest(summary)
		return w.LogWriter().Append(ctx, entry, nil)
	})
}

// told is the run as the log tells of it, which outlasts the run.
func (r *Run) told() string {
	text := fmt.Sprintf("%s: %s, %s open, %s explained", r, r.Status, words.Number(r.Open), words.Number(r.Explained))
	if len(r.Overrides) > 0 {
		text += "; with " + strings.Join(r.Overrides, " ")
	}
	return text
}

// ToldRun is what the log still says of a run, even once that is pruned.
type ToldRun struct {
	ID          int
	Day, Status string
}

// ToldRun returns the run that an entry recorded, if it did.
func (e *LogEntry) ToldRun() (run ToldRun, found bool) {
	if e.Action != ActionRun {
		return run, false
	}
	_, err := fmt.Sscanf(e.What, "run %d of %10s: %s", &run.ID, &run.Day, &run.Status)
	run.Status = strings.TrimSuffix(run.Status, ",")
	return run, err == nil
}

// Remove deletes some runs, and the blobs that no other uses, and shrinks the file.
// The log says who did, and why.
func (s *Store) Remove(ctx context.Context, runs []*Run, author, reason string) error {
	entry := &LogEntry{Action: ActionPrune, Author: author, Reason: reason, What: DescribeRuns(runs)}
	for _, run := range runs {
		entry.Runs = append(entry.Runs, run.ID)
	}
	return s.change(ctx, func(tx *sql.Tx) error {
		if err := s.logWriter(tx).Append(ctx, entry, nil); err != nil {
			return err
		}
		const remove = "DELETE FROM runs WHERE id = ?1; DELETE FROM uses WHERE run = ?1"
		for _, run := range runs {
			if _, err := tx.ExecContext(ctx, remove, run.ID); err != nil {
				return err
			}
		}
		_, err := tx.ExecContext(ctx, "DELETE FROM blobs WHERE id NOT IN (SELECT blob FROM uses)")
		return err
	})
}
