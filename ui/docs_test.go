package ui

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/picker"
)

var update = flag.Bool("update", false, "rewrite the table of keys in docs/workbench.md")

func TestKeyTableIsCurrent(t *testing.T) {
	const path, start, end = "../docs/workbench.md", "<!-- keys: go test ./ui -update -->\n", "<!-- end of keys -->\n"
	m := newModel(t.Context(), newSession(), reconcile.Request{}, nil, nil)
	groups := m.commonKeys()
	for _, s := range m.screens {
		groups = append(groups, s.Keys()...)
	}
	groups = slices.Concat(groups, m.approvals.Keys(), m.tables.Keys())
	form := &dialog.Form{Fields: []*dialog.Field{{}}}
	groups = slices.Concat(groups, new(dialog.Find).Keys(), form.Keys(), picker.New("", nil).Keys(), m.urgentKeys())

	table := "| Where | Keys | Action |\n|---|---|---|\n"
	listed := map[string]bool{}
	for _, group := range groups {
		if !listed[group.Title] {
			listed[group.Title] = true
			table += keyRows(group)
		}
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(strings.ReplaceAll(string(text), "\r\n", "\n"), start)
	old, after, _ := strings.Cut(rest, end)
	if *update {
		write(t, path, before+start+table+end+after)
	} else if old != table {
		t.Errorf("the table of keys in %s is stale; run go test ./ui -update", path)
	}
}

func keyRows(group keys.Group) (rows string) {
	where := group.Title
	for _, binding := range group.Bindings {
		rows += fmt.Sprintf("| %s | `%s` | %s |\n", where, strings.Join(binding.Labels(), "` `"), binding.Help)
		where = ""
	}
	return rows
}

func TestNoKeyHasTwoMeanings(t *testing.T) {
	d := open(t, "id", legacy, replica)
	for _, place := range []string{"1", "enter", "2", "3", "4", "5", "6", "7"} {
		meanings := map[string]string{}
		for _, binding := range keys.Active(d.press(place).keys()) {
			for _, key := range binding.Labels() {
				if other, taken := meanings[key]; taken {
					t.Errorf("%s is both %q and %q", key, other, binding.Help)
				}
				meanings[key] = binding.Help
			}
		}
	}
}
