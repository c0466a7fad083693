package sqldb

import (
	"context"
	"slices"
	"sync"
	"time"
)

// mostSessions is how many connections a Pool makes for one URL, if they can all see one snapshot.
const mostSessions = 4

// Pool runs the statements of many Conns on a few sessions for each URL, which all see one
// snapshot. A statement has its session only while it runs, so nobody waits while holding one.
// Any goroutine may use it, and the zero value is ready.
type Pool struct {
	mu      sync.Mutex
	changed sync.Cond
	byURL   map[string]*sessions
	closed  bool
}

// sessions are those of one URL. The pool's lock guards them.
type sessions struct {
	pool *Pool
	// model never connects. Each member starts as a copy of it.
	model    *Conn
	snapshot *snapshot

	idle        []*member
	open, limit int
	// first is the moment that its first member saw.
	first int
	// refusal is why there can be no member. It is kept, or each table would wait for the same answer.
	refusal error

	// link has a lock of its own.
	link link
}

// snapshot is what the URLs of one PostgreSQL database and login see together. Any other URL has its own.
type snapshot struct {
	holders []*member
	// moments counts how often one was taken, which is once unless all its holders were lost.
	moments int
	// connecting is set while a member is made. The next can then join its snapshot.
	connecting bool
}

// member is a session of a pool.
type member struct {
	*Conn
	moment int
	// exported is the name by which another session can see the same, if one can.
	exported string
}

// Conn is New for a Conn whose statements run on the pool's sessions. A nil pool shares nothing.
func (p *Pool) Conn(url string, timeout time.Duration) (*Conn, error) {
	c, err := New(url, timeout)
	if err != nil || p == nil {
		return c, err
	}
	c.settings.pooled = true
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byURL == nil {
		p.byURL = map[string]*sessions{}
		p.changed.L = &p.mu
	}
	if p.byURL[url] == nil {
		p.byURL[url] = &sessions{pool: p, model: new(*c), snapshot: p.snapshotFor(c), limit: mostSessions}
	}
	c.shared = p.byURL[url]
	return c, nil
}

func (p *Pool) snapshotFor(c *Conn) *snapshot {
	for _, other := range p.byURL {
		if c.Dialect == Postgres && c.SameRights(other.model) {
			return other.snapshot
		}
	}
	return &snapshot{}
}

// Close ends the sessions. One that is at work ends with its statement.
func (p *Pool) Close() {
	var idle []*member
	p.mu.Lock()
	p.closed = true
	for _, s := range p.byURL {
		for _, m := range s.idle {
			s.drop(m)
		}
		idle = append(idle, s.idle...)
		s.idle = nil
	}
	p.mu.Unlock()
	for _, m := range idle {
		m.Close()
	}
}

// query runs a statement of c on one of the sessions.
func (s *sessions) query(ctx context.Context, c *Conn, statement string, args []any, to Receiver) error {
	for try := 0; ; try++ {
		m, err := s.take(ctx)
		if err != nil {
			return err
		}
		m.timeout = c.timeout
		watched := &watchedReceiver{Receiver: to}
		err = m.Query(ctx, statement, args, watched)
		late := s.giveBack(m)
		// A server may hang up on a session while it is idle, which is no fault of this statement's.
		if hasFault(err, dropped) && !watched.started && try < mostSessions {
			continue
		}
		c.late = c.late || late
		return err
	}
}

// watchedReceiver knows whether a result has begun.
type watchedReceiver struct {
	Receiver
	started bool
}

func (r *watchedReceiver) Columns(columns []Column) error {
	r.started = true
	return r.Receiver.Columns(columns)
}

// take waits until a session is idle, or another can be made.
func (s *sessions) take(ctx context.Context) (*member, error) {
	p := s.pool
	defer context.AfterFunc(ctx, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.changed.Broadcast()
	})()
	p.mu.Lock()
	defer p.mu.Unlock()
	for ctx.Err() == nil {
		switch last := len(s.idle) - 1; {
		case last >= 0:
			m := s.idle[last]
			s.idle = s.idle[:last]
			return m, nil
		case s.refusal != nil:
			return nil, s.refusal
		case s.open < s.limit && !s.snapshot.connecting:
			s.grow(ctx)
		default:
			p.changed.Wait()
		}
	}
	return nil, ctx.Err()
}

// grow adds an idle member, or learns that there can be no more.
func (s *sessions) grow(ctx context.Context) {
	defer s.pool.changed.Broadcast()
	// The newest holder has the latest moment.
	var holder *member
	if n := len(s.snapshot.holders); n > 0 && s.snapshot.holders[n-1].exported != "" {
		holder = s.snapshot.holders[n-1]
	}
	m, err := s.connect(ctx, holder)
	if err != nil && holder != nil && s.open == 0 {
		m, err = s.connect(ctx, nil) // the holder may be gone
	}
	switch {
	case err == nil:
		s.add(m)
	case ctx.Err() != nil:
	case s.open > 0:
		s.limit = s.open // the server may allow this login no more
	default:
		s.refusal = err
	}
}

// connect makes a member that sees what holder does, or with nil a new moment. It lets go of the lock meanwhile.
func (s *sessions) connect(ctx context.Context, holder *member) (*member, error) {
	m := &member{Conn: new(*s.model), moment: s.snapshot.moments + 1}
	if holder != nil {
		m.settings.snapshot = holder.exported
		m.moment = holder.moment
	}
	s.snapshot.connecting = true
	s.pool.mu.Unlock()
	err := m.connect(ctx)
	s.pool.mu.Lock()
	s.snapshot.connecting = false
	if postgres, ok := m.session.(*postgresSession); ok {
		m.exported = postgres.exported
	}
	return m, err
}

func (s *sessions) add(m *member) {
	s.snapshot.moments = max(s.snapshot.moments, m.moment)
	s.snapshot.holders = append(s.snapshot.holders, m)
	if s.first == 0 {
		s.first = m.moment
	}
	if m.exported == "" {
		s.limit = 1
	}
	s.open++
	s.idle = append(s.idle, m)
}

func (s *sessions) drop(m *member) {
	s.open--
	s.snapshot.holders = slices.DeleteFunc(s.snapshot.holders, func(holder *member) bool { return holder == m })
}

// giveBack ends a member's turn, and reports whether it saw a later moment than the first.
func (s *sessions) giveBack(m *member) (late bool) {
	s.pool.mu.Lock()
	kept := m.session != nil && !s.pool.closed
	if kept {
		s.idle = append(s.idle, m)
	} else {
		s.drop(m)
	}
	late = m.moment != s.first
	s.pool.changed.Broadcast()
	s.pool.mu.Unlock()
	if !kept {
		m.Close()
	}
	return late
}
