package evidence

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/signoff"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/sources/rules"
	"github.com/tieout-dev/tieout/suppress"
)

// Repeat is what came of repeating one run.
type Repeat struct {
	Day   signoff.Day
	Basis Basis
	// Why says what kept it from being repeated from its files.
	Why string
	// Found counts the differences that were found again, with the same values.
	Found int
	// Open counts those that the run left open.
	Open int
	// Taken counts, by what it is, all that could not be repeated and is taken as recorded.
	Taken map[string]int
	// Fault is nil if it gave the recorded result.
	Fault error
}

// repeater repeats one run.
type repeater struct {
	*Repeat
	room *room
	run  *history.Run
	// entries are the suppressions as the run had them. Nil is for a run that kept no list.
	entries *suppress.ByTable
	// fresh is the result of its files, if it is repeated from them.
	fresh *tableset.Set
}

// repeat compares a run's sources again, and rules on its differences again.
func (r *room) repeat(ctx context.Context, day signoff.Day, packed packedRun, copyFile copier) Repeat {
	repeat := Repeat{Day: day, Basis: packed.Basis, Why: packed.Why, Taken: map[string]int{}}
	p := &repeater{Repeat: &repeat, room: r, run: day.Find(r.History)}
	fault := parallel.Contain(ctx, func(ctx context.Context) error { return p.all(ctx, copyFile) })
	repeat.Fault = r.withoutFolder(fault)
	repeat.Open = p.run.Open
	return repeat
}

func (p *repeater) all(ctx context.Context, copyFile copier) error {
	if err := p.readLists(ctx); err != nil {
		return err
	}
	session := &review.Session{}
	defer session.Close()
	if p.Basis == FromFiles {
		defer p.room.root.RemoveAll(folderOf(p.run.Date)) //nolint:errcheck // closing the room tries again
		if err := p.compareFiles(ctx, session, copyFile); err != nil {
			return err
		}
	}
	open := 0
	err := signoff.EachTable(ctx, p.room.History, p.run, func(t *signoff.Table) error {
		open += t.Run.Open
		err := p.table(ctx, t)
		if err != nil && t.Run.Table != "" {
			return fmt.Errorf("in table %s, %w", words.Quote(t.Run.Table), err)
		}
		return err
	})
	if err == nil && open != p.run.Open {
		return errors.New("its tables do not add up to its summary")
	}
	return err
}

func (p *repeater) readLists(ctx context.Context) error {
	lists, err := p.room.ListsOf(ctx, p.run)
	if err == nil {
		err = p.room.placeLists(lists)
	}
	if err != nil || len(lists) == 0 {
		return err
	}
	j, _, err := p.room.JobOf(ctx, p.run)
	if err != nil {
		return err
	}
	entries, err := review.LoadEntries(j)
	p.entries = suppress.IndexTables(entries)
	return err
}

func (p *repeater) compareFiles(ctx context.Context, session *review.Session, copyFile copier) error {
	j, overrides, err := p.room.JobOf(ctx, p.run)
	if err != nil {
		return err
	}
	if overrides.Files, err = p.room.placeInputs(ctx, p.run, copyFile); err != nil {
		return err
	}
	// As in a run, one source is then enough.
	request := reconcile.Request{Job: j, AsOf: p.run.Date, Overrides: overrides, KeepRows: true, Repeats: p.run.ID}
	p.fresh, err = tableset.Open(ctx, session, request, p.room.progress)
	return err
}

func (p *repeater) table(ctx context.Context, t *signoff.Table) error {
	if t.Loaded == nil {
		p.Taken["table that could not be compared"]++
		return nil
	}
	if t.Lone() {
		p.Taken["missing table"]++
	} else if err := p.compareAgain(ctx, t); err != nil {
		return err
	}
	return p.ruleAgain(ctx, t)
}

func (p *repeater) compareAgain(ctx context.Context, t *signoff.Table) error {
	if p.fresh != nil {
		fresh := p.fresh.Named(t.Run.Table)
		switch {
		case fresh == nil:
			return errors.New("the files have no such table")
		case fresh.Err != nil:
			return fresh.Err
		}
		return p.setAgainst(t, fresh.Review.Comparison)
	}
	request := t.Request
	if len(t.Job.Compare.Key) == 0 || t.Request.Pair != nil {
		request.Overrides.Key = t.Run.Key // it may have been declared by a database
	}
	request.KeepRows, request.Repeats = true, p.run.ID
	kept := func(source string) (compare.Source, error) { return p.room.RowsAsCompared(ctx, t.Run, source) }
	fresh, err := reconcile.Shared{History: p.room.History, Kept: kept}.Open(ctx, request, p.room.progress)
	if err != nil {
		return err
	}
	defer fresh.Close()
	return p.setAgainst(t, fresh)
}

// takenAs names the differences of a kind if they cannot be found again, and is otherwise empty.
// A check may go by earlier runs, and kept rows have nothing of what was outside them or left out.
func (p *repeater) takenAs(kind compare.Kind) string {
	switch {
	case kind == compare.KindCheck:
		return "failed check"
	case kind == compare.KindTable:
		return "source that lacks a table"
	case p.Basis == FromFiles:
		return ""
	case kind == compare.KindRejected:
		return "rejected row"
	case kind.OfAside():
		return "difference outside the rows"
	}
	return ""
}

// setAgainst fails unless a fresh comparison is the recorded one.
func (p *repeater) setAgainst(t *signoff.Table, fresh *reconcile.Comparison) error {
	was, now := t.Result, fresh.Result
	if recorded, repeated := figures(was), figures(now); recorded != repeated {
		return fmt.Errorf("it gives %s, and %s were recorded", repeated, recorded)
	}
	if was.Rows != t.Run.Rows || was.Cells != t.Run.Cells {
		return errors.New("its summary is not that of its result")
	}
	var again []int
	for i := range now.Differences {
		if p.takenAs(now.Differences[i].Kind) == "" {
			again = append(again, i)
		}
	}
	wasIn, nowIn := was.Inspect(), now.Inspect()
	for i := range was.Differences {
		d := &was.Differences[i]
		if what := p.takenAs(d.Kind); what != "" {
			p.Taken[what]++
			continue
		}
		recorded := suppress.TargetOf(was, wasIn, d, suppress.Pinned)
		if len(again) == 0 || !recorded.Equal(suppress.TargetOf(now, nowIn, &now.Differences[again[0]], suppress.Pinned)) {
			return fmt.Errorf("the difference %s is not found again as it was", recorded.Describe())
		}
		if p.fresh != nil && verdictOf(t.Rulings[i].Finding) != verdictOf(findingAt(fresh.Findings, again[0])) {
			return fmt.Errorf("the job's rules give the difference %s another verdict", recorded.Describe())
		}
		again = again[1:]
		p.Found++
	}
	if len(again) > 0 {
		extra := suppress.TargetOf(now, nowIn, &now.Differences[again[0]], suppress.Pinned)
		return fmt.Errorf("it finds the difference %s, which was not recorded", extra.Describe())
	}
	return nil
}

func figures(r *compare.Result) string {
	var rows []string
	for _, source := range r.Sources {
		rows = append(rows, words.Number(source.Rows))
	}
	return fmt.Sprintf("%s rows with %s paired, and %s cells with %s different and %s within tolerance",
		words.List(rows), words.Number(r.Rows.Paired),
		words.Number(r.Cells.Compared), words.Number(r.Cells.Different), words.Number(r.Cells.Tolerated))
}

func findingAt(findings []*suppress.Finding, i int) *suppress.Finding {
	if findings == nil {
		return nil
	}
	return findings[i]
}

func verdictOf(finding *suppress.Finding) string { return suppress.Ruling{Finding: finding}.Verdict() }

// ruleAgain fails unless the job's rules and its list give each recorded difference the verdict that it had.
func (p *repeater) ruleAgain(ctx context.Context, t *signoff.Table) error {
	findings, err := p.findings(ctx, t)
	if err != nil {
		return err
	}
	relied := map[string]bool{}
	for _, ruling := range t.Rulings {
		relied[ruling.Suppression] = true
	}
	var entries []*suppress.Entry
	if p.entries != nil {
		// Someone may have added to the list between its being kept and its being applied.
		entries = slices.DeleteFunc(p.entries.Of(t.Run.Table), func(e *suppress.Entry) bool { return !relied[e.ID] })
	}
	outcome := suppress.Apply(t.Result, findings, entries, t.Job.Allowed, t.Job.CalendarOn(t.Run.Date))
	open := 0
	for i, recorded := range t.Rulings {
		if recorded.Open {
			open++
		}
		switch now := outcome.Rulings.At(i); {
		case p.entries == nil && recorded.Suppression != "":
			p.Taken["verdict from a list that the run did not keep"]++
		case now.Verdict() != recorded.Verdict || now.Open() != recorded.Open:
			target := suppress.TargetOf(t.Result, t.Inspect(), &t.Differences[i], suppress.Pinned)
			return fmt.Errorf(
				"the difference %s is %s, and was recorded as %s",
				target.Describe(),
				now.Verdict(),
				recorded.Verdict,
			)
		}
	}
	if open != t.Run.Open {
		return errors.New("its summary is not that of its verdicts")
	}
	return nil
}

// findings are what the job's rules say of the recorded differences. Kept rows have no table to
// look for evidence in, and what the rules say of the files has been checked already.
func (p *repeater) findings(ctx context.Context, t *signoff.Table) (findings []*suppress.Finding, err error) {
	needsTable := slices.ContainsFunc(t.Job.Verdicts, func(rule *suppress.Rule) bool { return rule.ProofTable() != "" })
	if !needsTable {
		findings, _, err = suppress.Judge(ctx, t.Result, t.Job.Verdicts, rules.Env{Calendar: t.Job.CalendarOn(t.Run.Date)})
		return findings, err
	}
	for _, ruling := range t.Rulings {
		findings = append(findings, ruling.Finding)
		if ruling.Finding != nil && p.fresh == nil {
			p.Taken["verdict of rules that look for evidence"]++
		}
	}
	return findings, nil
}
