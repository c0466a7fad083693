package ui

import (
	"context"
	"io"
	"slices"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tieout-dev/tieout/jobs/browse"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/ui/approvals"
	"github.com/tieout-dev/tieout/ui/columns"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/differences"
	"github.com/tieout-dev/tieout/ui/history"
	"github.com/tieout-dev/tieout/ui/matches"
	"github.com/tieout-dev/tieout/ui/patterns"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/sources"
	"github.com/tieout-dev/tieout/ui/start"
	"github.com/tieout-dev/tieout/ui/suppressions"
	"github.com/tieout-dev/tieout/ui/tables"
	"github.com/tieout-dev/tieout/ui/theme"
)

// model is the root of the workbench. It implements screen.Host.
type model struct {
	ctx      context.Context
	theme    *theme.Theme
	terminal io.Writer

	session *review.Session
	request reconcile.Request
	// set is nil until the first load has ended.
	set *tableset.Set
	// table names the one of many that the analyst is in, if any.
	table string
	// review is what the screens show, and is nil while the overviews have their place.
	review *review.Review
	// home is the set of many that waits while another run of one of its tables is the set.
	home    *tableset.Set
	whole   *whole
	loading *loading
	// start is nil unless the analyst came by way of the start screen.
	start *start.Chooser

	width, height int
	screens       []screen.Screen
	differences   *differences.Screen
	matches       *matches.Screen
	overviews     []screen.Overview
	tables        *tables.Screen
	// approvals is about the whole job, be that one table or many.
	approvals *approvals.Screen
	// current is the tab in view, and cameFrom the overview that esc leads back to.
	current, cameFrom screen.Tab
	keyAlarm          patterns.KeyAlarm
	// dialogs are open one over the other.
	dialogs []dialog.Dialog
	status  status
	frame   frame

	// stray is set while text is typed that has nowhere to go.
	stray *stray
	// held is input that waits for the work on which its meaning depends.
	held  []tea.Msg
	tasks []task
	// commands are those started since the last update returned.
	commands []tea.Cmd
	// working counts the pieces of background work that have not finished.
	working int
	export  exporter
	// writing is read-locked while a file is being written.
	writing sync.RWMutex

	quitting bool
	// fatal is why the first load failed.
	fatal error
}

// finished is the message of background work: what is left to do among the model's methods.
type finished func()

func newModel(
	ctx context.Context,
	session *review.Session,
	request reconcile.Request,
	t *theme.Theme,
	terminal io.Writer,
) *model {
	m := &model{ctx: ctx, session: session, request: request, theme: t, terminal: terminal}
	m.differences = differences.New(m)
	m.tables = tables.New(m)
	m.approvals = approvals.New(m)
	session.Warn = func(message string) { m.status.warning.Store(&message) }
	m.overviews = []screen.Overview{m.tables, patterns.New(m)}
	m.cameFrom = m.tables
	m.keyAlarm = patterns.KeyAlarm{Host: m}
	m.newScreens()
	return m
}

// newScreens makes the screens for a table. Their finds, filters and marks would mean nothing in another.
func (m *model) newScreens() {
	m.differences = m.differences.Successor()
	m.matches = matches.New(m)
	m.screens = []screen.Screen{
		m.differences,
		patterns.New(m),
		columns.New(m),
		suppressions.New(m),
		history.New(m),
		sources.New(m),
		m.matches,
	}
	m.current = m.screens[0]
}

// Init implements tea.Model.
func (m *model) Init() tea.Cmd {
	if m.start != nil {
		m.start.Show()
	} else {
		m.load()
	}
	return m.started()
}

// Update implements tea.Model.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.ResumeMsg:
		m.commands = append(m.commands, tea.EnableMouseCellMotion)
	case tea.KeyMsg:
		for _, key := range m.keystrokes(msg) {
			m.receive(key)
		}
	case tea.MouseMsg:
		m.receive(msg)
	case finished:
		msg()
		m.release()
	}
	if m.set == nil && m.loading == nil && m.dialog() == nil {
		m.quit() // the start screen, or a question, was left
	}
	// Drawing may start background work, which only Update can hand over.
	m.draw()
	m.closeUnused()
	if m.quitting && len(m.tasks) == 0 && !m.export.running() {
		return m, tea.Quit
	}
	return m, m.started()
}

// View implements tea.Model.
func (m *model) View() string { return m.frame.text }

func (m *model) started() tea.Cmd {
	commands := m.commands
	m.commands = nil
	return tea.Batch(commands...)
}

// Go implements screen.Host.
func (m *model) Go(work func() (finish func())) {
	m.working++
	m.commands = append(m.commands, func() tea.Msg {
		finish := work()
		return finished(func() {
			m.working--
			finish()
		})
	})
}

// closeUnused closes the comparisons that are no longer shown. Reading a closed
// one would crash, so it waits until no background work or dialog may hold one.
func (m *model) closeUnused() {
	if m.set == nil || m.working > 0 || m.dialog() != nil {
		return
	}
	kept := m.set.Results()
	if m.home != nil {
		kept = append(kept, m.home.Results()...)
	}
	for _, s := range m.screens {
		if holder, ok := s.(screen.Holder); ok {
			kept = append(kept, holder.Holds())
		}
	}
	m.session.KeepOnly(kept...)
}

// Open implements screen.Host.
func (m *model) Open(d dialog.Dialog) { m.dialogs = append(m.dialogs, d) }

// dialog returns the dialog that has the keys, or nil.
func (m *model) dialog() dialog.Dialog {
	m.dialogs = slices.DeleteFunc(m.dialogs, dialog.Dialog.Closed)
	if len(m.dialogs) == 0 {
		return nil
	}
	return m.dialogs[len(m.dialogs)-1]
}

// Browse implements screen.Host.
func (m *model) Browse(filter browse.Filter) {
	m.current = m.differences
	m.differences.Browse(filter)
}

// Match implements screen.Host.
func (m *model) Match(differences ...int) {
	m.current = m.matches
	m.matches.Select(differences)
}

// Tag implements screen.Host.
func (m *model) Tag(differences []int, tagged func()) { m.differences.Tag(differences, tagged) }

// quit leaves once everything that was asked for is on disk.
func (m *model) quit() {
	m.quitting = true
	m.held = nil
	m.dialogs = nil
	if m.loading != nil {
		m.stopLoading()
	}
}
