package audit_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/yamllist"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/suppress"
)

const list = `suppressions:
  - id: 3f9a1c07be52d4e8
    table: bonds
    key: {isin: XS01, book: "007"}
    column: coupon
    kind: value
    values: {alpha: "4.25", beta: "é"}
    verdict: THEIR_BUG
    reason: step-up applied early
    author: maker
    edited_by: [colleague]
    date: 2027-01-04
    expires: 2027-06-30
`

func as(name string) audit.Editor {
	return audit.Editor{Signature: yamllist.Signature{Author: name, Date: time.Date(2027, 1, 5, 0, 0, 0, 0, time.UTC)}}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func controlled(t *testing.T) *job.Job {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("j.tieout.yaml", []byte("sources: {a: a, b: b}\napproval: required\n"), 0o666))
	must(t, os.WriteFile("j.suppressions.yaml", []byte(list), 0o666))
	j, err := job.Load("j.tieout.yaml")
	must(t, err)
	return j
}

func items(t *testing.T, j *job.Job) []*audit.Item {
	t.Helper()
	entries, err := audit.Suppressions.Load(j)
	must(t, err)
	all, err := audit.Items(j, entries)
	must(t, err)
	return all
}

// Every approval that was ever given is void if this changes.
func TestWhatIsSignedIsFrozen(t *testing.T) {
	j := controlled(t)
	must(t, audit.Approve(t.Context(), j, items(t, j), as("checker"), "seen"))
	item := items(t, j)[0]
	const want = `approved by "checker" on 2027-01-05
job: "j"
remark: "seen"

suppression
author: "maker"
column: "coupon"
date: "2027-01-04"
edited_by: ["colleague"]
expires: "2027-06-30"
id: "3f9a1c07be52d4e8"
key: {"isin": "XS01", "book": "007"}
kind: "value"
reason: "step-up applied early"
table: "bonds"
values: {"alpha": "4.25", "beta": "\u00e9"}
verdict: "THEIR_BUG"
`
	if got := string(item.Stamp.Statement(approval.Approved, item.Decision().Content)); got != want {
		t.Errorf("the statement is\n%s", got)
	}
}

func TestNoFieldCanChangeUnderAnApproval(t *testing.T) {
	j := controlled(t)
	must(t, audit.Approve(t.Context(), j, items(t, j), as("checker"), ""))
	approved, err := os.ReadFile(j.ListPath())
	must(t, err)
	for _, edit := range [][2]string{
		{"3f9a", "4f9a"}, {"bonds", "loans"}, {"XS01", "XS02"}, {`"007"`, "7"}, {"coupon", "price"}, {"4.25", "4.250"},
		{"kind: value", "kind: type"}, {"THEIR", "OUR"}, {"early", "late"}, {"maker", "other"}, {"[colleague]", "[]"},
		{"01-04", "01-03"}, {"    expires: 2027-06-30\n", ""},
	} {
		must(t, os.WriteFile(j.ListPath(), []byte(strings.Replace(string(approved), edit[0], edit[1], 1)), 0o666))
		if state := items(t, j)[0].State; state != approval.Waiting {
			t.Errorf("with %q for %q, it is %s", edit[1], edit[0], state)
		}
	}
}

func TestADecisionIsOnWhatWasSeen(t *testing.T) {
	ctx := t.Context()
	edit := func(_ context.Context, j *job.Job, seen []*audit.Item, by audit.Editor, reason string) error {
		entry := *seen[0].Entry
		entry.Reason = reason
		_, _, err := audit.Suppressions.Edit(j, suppress.Change{Replace: []suppress.Entry{entry}}, by)
		return err
	}
	for want, meanwhile := range map[string]audit.Decider{"edited meanwhile": edit, "head rejected it": audit.Reject} {
		j := controlled(t)
		seen := items(t, j)
		must(t, meanwhile(ctx, j, seen, as("head"), "otherwise"))
		if err := audit.Approve(ctx, j, seen, as("checker"), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if items(t, j)[0].State.InForce() {
			t.Errorf("%s, and it is in force", want)
		}
	}
}

func TestAnUndoIsLoggedAndBringsBackTheApproval(t *testing.T) {
	j := controlled(t)
	must(t, audit.Approve(t.Context(), j, items(t, j), as("checker"), ""))
	_, undo, errRemove := audit.Suppressions.Edit(j, suppress.Change{Remove: []string{items(t, j)[0].ID}}, as("head"))
	entries, _, errUndo := audit.Suppressions.Edit(j, undo, as("head").Retracing(audit.Undo))
	must(t, errors.Join(errRemove, errUndo))
	if got := entries[0].Hands(); got != "maker, edited by colleague, approved by checker" {
		t.Errorf("it is by %s", got)
	}
	log, err := audit.OpenLog(t.Context(), j)
	must(t, err)
	defer log.Close()
	rows, err := log.Rows(t.Context(), audit.Filter{ID: "3f9a"})
	must(t, err)
	var got []string
	for _, row := range rows {
		got = append(got, fmt.Sprint(row.Did(), " ", row.Author))
	}
	if strings.Join(got, ", ") != "found , approve checker, remove head, undo head" {
		t.Errorf("the log has %q", got)
	}
}

func TestManyTagsAreOneEntryAndComeBackAsTheyWere(t *testing.T) {
	const many = 600 // more than two of the batches in which a list is written
	j := controlled(t)
	var change suppress.Change
	for i := range many {
		target := suppress.Target{
			Scope:  suppress.AnyValue,
			Key:    []suppress.Field{{Name: "id", Text: fmt.Sprint(i)}},
			Column: "v",
		}
		note := suppress.Note{Verdict: "KNOWN", Reason: "two\n  - lines\n\n"}
		change.Add = append(change.Add, suppress.Entry{ID: fmt.Sprint("n", i), Target: target, Note: note})
	}
	_, _, err := audit.Suppressions.Edit(j, change, as("maker"))
	must(t, err)
	must(t, audit.Approve(t.Context(), j, items(t, j), as("checker"), ""))
	all := items(t, j)
	for _, item := range all[:many] {
		if item.State != approval.Approved || item.Reason != change.Add[0].Reason {
			t.Fatalf("%s is %s, for the reason %q", item.ID, item.State, item.Reason)
		}
	}
	log, err := audit.OpenLog(t.Context(), j)
	must(t, err)
	defer log.Close()
	rows, err := log.Rows(t.Context(), audit.Filter{Actions: []string{"tag", "approve"}})
	if err != nil || len(all) != many+1 || len(rows) != 2 || rows[0].Items != many || rows[1].Items != many+1 {
		t.Errorf("%d items, in the rows %v (%v)", len(all), rows, err)
	}
}

func TestALongListIsLoggedWholeAndSharedAcrossAnEdit(t *testing.T) {
	const count = 5000
	j := controlled(t)
	text := []byte("suppressions:\n")
	for n := range count {
		const item = "  - {id: e%d, key: {id: k%04[1]d}, column: v, scope: any-value, verdict: A, reason: r}\n"
		text = fmt.Appendf(text, item, n)
	}
	must(t, os.WriteFile("j.suppressions.yaml", text, 0o666))
	known, err := audit.Suppressions.Load(j)
	must(t, err)
	after, _, err := audit.Suppressions.Edit(j, suppress.Change{Remove: []string{"e4000"}, Known: known}, as("maker"))
	must(t, err)
	if len(after) != count-1 || after[7] != known[7] || after[7].Standing().State != approval.Waiting {
		t.Errorf("%d are left, and one that stayed is a copy or stands as %v", len(after), after[7].Standing())
	}

	log, err := audit.OpenLog(t.Context(), j)
	must(t, err)
	defer log.Close()
	var told []string
	for _, entry := range log.Entries[len(log.Entries)-2:] {
		deeds, err := log.Deeds(t.Context(), entry)
		must(t, err)
		told = append(told, fmt.Sprint(entry.Action, " ", len(deeds), " ", deeds[len(deeds)-1].ID))
	}
	if got, want := strings.Join(told, ", "), "found 5000 e4999, remove 1 e4000"; got != want || log.Faults != nil {
		t.Errorf("got %s and the faults %v, want %s", got, log.Faults, want)
	}
}
