package ui

import (
	"slices"
	"strconv"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/screen"
)

// whole is a set of many tables, with what each frame would otherwise add up anew.
type whole struct {
	*tableset.Set
	figures tableset.Figures
	sources []sourceTotal
	notes   []note.Note
}

// show puts a set in the place of the last. The analyst stays in their table, if it still has a review.
func (m *model) show(s *tableset.Set) {
	m.set = s
	m.approvals.ShowSet(s)
	r := s.One()
	if r == nil && m.table != "" {
		r = s.Editable(m.table)
	}
	if r == nil {
		m.showWhole(s)
		return
	}
	if m.review == nil || m.current == m.approvals && !m.hasApprovals() {
		m.current = m.differences
	}
	// With amounts, or on request, what is open is first of all a matter of matching.
	if m.review == nil && r.Result.Matched() && (r.Matches().ByAmount() || r.Result.Matching.Inferred) {
		m.current = m.matches
	}
	if s.One() != nil {
		m.table = ""
	}
	m.review = r
	m.keyAlarm.Show(r)
	for _, own := range m.screens {
		own.Show(r)
	}
}

// showWhole gives the overviews a set, which may still be filling in.
func (m *model) showWhole(s *tableset.Set) {
	if m.review != nil {
		m.leaveScreens()
	}
	m.whole = &whole{Set: s, figures: s.Figures(), sources: addUpSources(s), notes: notesOfWhole(s)}
	if !slices.Contains(m.tabs(), m.current) {
		m.current = m.cameFrom
		if !slices.Contains(m.tabs(), m.current) {
			m.current = m.tables
		}
	}
	for _, overview := range m.overviews {
		overview.ShowSet(s)
	}
}

func (m *model) leaveScreens() {
	m.table = ""
	m.review = nil
	m.keyAlarm.Hide()
	m.newScreens()
}

// tabs returns the screens of a table, or else the overviews.
func (m *model) tabs() []screen.Tab {
	if m.hasApprovals() {
		return append(m.usualTabs(), m.approvals)
	}
	return m.usualTabs()
}

func (m *model) hasApprovals() bool {
	return m.set != nil && m.set.Job.Approval.Required() && !m.inOneOfMany()
}

func (m *model) usualTabs() []screen.Tab {
	var tabs []screen.Tab
	if m.overviewing() {
		for _, overview := range m.overviews {
			tabs = append(tabs, overview)
		}
		return tabs
	}
	for _, own := range m.screens {
		tabs = append(tabs, own)
	}
	return tabs
}

// overviewing reports whether many tables are shown, and the analyst is in none of them.
func (m *model) overviewing() bool { return m.review == nil && m.whole != nil }

// inOneOfMany reports whether the screens show a table that has others beside it.
func (m *model) inOneOfMany() bool { return m.table != "" || m.home != nil }

// Enter implements screen.Host.
func (m *model) Enter(table string) {
	if m.review == nil {
		m.cameFrom = m.current
	}
	s := m.everything()
	m.home = nil
	m.leaveScreens()
	m.table = table
	m.tables.Select(table)
	m.show(s)
}

func (m *model) leaveTable() {
	s := m.everything()
	m.home = nil
	m.leaveScreens()
	m.show(s)
}

// everything returns the set of all the tables, with any tags that were made in another run of one.
func (m *model) everything() *tableset.Set {
	if m.home == nil {
		return m.set
	}
	return m.home.Relaid(m.set.Listed)
}

// Switch implements screen.Host.
func (m *model) Switch(r *review.Review) {
	m.current = m.differences
	if !m.inOneOfMany() {
		m.show(tableset.Of(r))
		return
	}
	all := m.everything()
	if !sameRun(all.Run, r.Run) {
		m.home = all
		m.show(tableset.Of(r))
		return
	}
	next, err := all.With(r)
	if err != nil {
		m.fail(err)
		return
	}
	m.home = nil
	m.table = r.Job.TableName()
	m.show(next)
}

func sameRun(a, b *history.Run) bool { return a == b || a != nil && b != nil && a.ID == b.ID }

// tableKeys lead out of one of many tables.
func (m *model) tableKeys() keys.Group {
	back := keys.Binding{
		Keys: "esc",
		Help: "Back to all the tables, once there is nothing to clear",
		Do:   func() { m.afterEdits(m.leaveTable) },
	}
	if _, taken := keys.Find(m.current.Keys(), "esc"); !taken {
		back.Hint = "back"
	}
	return keys.Group{Title: "In one of many tables", Off: !m.inOneOfMany(), Bindings: []keys.Binding{
		back,
		{Keys: "]", Help: "Next table with something open", Hint: "next table", Do: func() { m.turnTable(1) }},
		{Keys: "[", Help: "Previous table with something open", Do: func() { m.turnTable(-1) }},
	}}
}

// screenOfTable names the screen that a digit stands for, if only a table has it and the analyst is in none.
func (m *model) screenOfTable(key string) string {
	for i, own := range m.screens {
		if m.overviewing() && key == strconv.Itoa(i+1) {
			return own.Title()
		}
	}
	return ""
}

func (m *model) turnTable(by int) {
	m.afterEdits(func() {
		if name, found := m.tables.NextOpen(m.everything(), by); found {
			m.Enter(name)
		} else {
			m.Say("No other table has anything open; esc goes back to them all.")
		}
	})
}
