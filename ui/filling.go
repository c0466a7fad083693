package ui

import (
	"context"
	"slices"
	"strings"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/tables"
	"github.com/tieout-dev/tieout/ui/theme"
)

// arrivals hands many tables, as they finish, from the first load to the list.
type arrivals struct {
	mu       sync.Mutex
	pending  *tableset.Set
	finished []*tableset.Table
	news     bool
}

// open is tableset.Open, with the tables noted as they finish.
func (a *arrivals) open(
	ctx context.Context,
	session *review.Session,
	request reconcile.Request,
	progress *table.Progress,
) (*tableset.Set, error) {
	plan, err := tableset.Find(ctx, request)
	if err != nil {
		return nil, err
	}
	defer plan.Close()
	if plan.Many() {
		pending, err := plan.Pending(session)
		if err != nil {
			return nil, err
		}
		a.begin(pending)
	}
	return plan.Compare(ctx, session, progress, a.add)
}

func (a *arrivals) begin(pending *tableset.Set) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.pending = pending
	a.news = true
}

func (a *arrivals) add(_ context.Context, t *tableset.Table) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.finished = append(a.finished, new(*t))
	a.news = true
	return nil
}

// take returns the set as far as it is, or nil if nothing has come since the last call.
func (a *arrivals) take() *tableset.Set {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.news {
		return nil
	}
	a.news = false
	return a.pending.Filled(a.finished)
}

// fillIn shows the tables that a load has finished so far.
func (m *model) fillIn(l *loading) {
	if m.loading != l || l.arrived == nil {
		return
	}
	if s := l.arrived.take(); s != nil {
		m.showWhole(s)
	}
}

// filling reports whether the list is of tables that are still being compared.
func (m *model) filling() bool { return m.set == nil && m.whole != nil }

// dropUnfinished takes away the list of a first load that came to nothing.
func (m *model) dropUnfinished() {
	if m.filling() {
		m.whole = nil
		m.dialogs = nil
		m.tables = tables.New(m)
		m.overviews[0] = m.tables
		m.cameFrom = m.tables
	}
}

// looksOn reports whether some input only moves or finds in a list that is filling in, and so need not wait.
func (m *model) looksOn(msg tea.Msg) bool {
	if !m.filling() || len(m.held) > 0 {
		return false
	}
	key, isKey := msg.(tea.KeyMsg)
	if !isKey {
		return msg.(tea.MouseMsg).Y >= headerHeight
	}
	_, looks := keys.Find(m.tables.LookingKeys(), key.String())
	return looks || m.dialog() != nil
}

// movingKeys lead from one place to another, and neither edit nor start a text.
var movingKeys = strings.Fields("1 2 3 4 5 6 7 tab shift+tab esc [ ] j k g G up down pgup pgdown home end")

// heldOnlyMove reports whether nothing is lost if the keys that wait are dropped.
func (m *model) heldOnlyMove() bool {
	enters := 0
	for _, msg := range m.held {
		switch key := msg.(tea.KeyMsg).String(); {
		case key == "enter":
			enters++
		case !slices.Contains(movingKeys, key):
			return false
		}
	}
	return enters < 2 // a second may answer the question of a table that failed
}

// fillingLine tells how far the tables are.
func (m *model) fillingLine() draw.Line {
	done, all := 0, len(m.whole.Tables)
	for _, n := range m.whole.figures.Tables {
		done += n
	}
	line := m.loading.bar(int64(done), int64(all), words.Number(done)+" of "+words.Count(all, "table"))
	if len(m.held) > 0 {
		line = line.Add(theme.Warning, "  keys wait for the rest")
	}
	return draw.Join(draw.Space(1), line)
}
