package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/tieout-dev/tieout/internal/signature"
)

// logVersion is the first version of the schema that has a log.
const logVersion = 4

// Action is the kind of an entry of the log, in one word.
type Action string

// The actions that the store enters by itself.
const (
	ActionRun   Action = "run"
	ActionPrune Action = "prune"
)

// LogEntry is one thing that was done to a job. It is stored as JSON by the names
// of its fields, so none may be renamed, and a new one is left out when empty.
type LogEntry struct {
	// Number counts the entries from 1, At is when this one was entered, and Previous is
	// the hash of the one before it. Appending sets them.
	Number   int
	At       time.Time
	Previous string `json:",omitempty"`

	Action Action
	// Author is who did it, or empty if that is not known.
	Author string `json:",omitempty"`
	// What says in a line what was done, and Reason why.
	What   string
	Reason string `json:",omitempty"`
	// Items counts those of a list that it is about, and Runs are the runs.
	Items int   `json:",omitempty"`
	Runs  []int `json:",omitempty"`
	// File names the file of the job that it changed, and Outside is set if that was not done
	// through the log. State is the SHA-256 of that file after it, or of the summary of a new run.
	File    string `json:",omitempty"`
	Outside bool   `json:",omitempty"`
	State   string `json:",omitempty"`
	// Body is the SHA-256 of its body, if it has one.
	Body string `json:",omitempty"`

	// Hash is the SHA-256 of the entry as it is stored, and so vouches for all before it.
	Hash string `json:"-"`
	// Damage is set if the entry is not as it was written. Its other fields then prove nothing.
	Damage error `json:"-"`
}

// LogWriter appends to the log, while nobody else can write to the history.
type LogWriter struct {
	Reader
	tx *sql.Tx
}

// WriteLog adds all that write appends, or nothing if it fails.
func (s *Store) WriteLog(ctx context.Context, write func(*LogWriter) error) error {
	return s.change(ctx, func(tx *sql.Tx) error { return write(s.logWriter(tx)) })
}

func (s *Store) logWriter(tx *sql.Tx) *LogWriter { return &LogWriter{Reader{s, tx}, tx} }

// lastNumber is the highest number that was ever given, even if its entry is gone.
const lastNumber = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'log'"

// Append adds an entry. Its body, unless nil, is stored as JSON and may be of any size.
func (w *LogWriter) Append(ctx context.Context, e *LogEntry, body any) error {
	const last = "SELECT (" + lastNumber + "), coalesce((SELECT hash FROM log ORDER BY id DESC LIMIT 1), '')"
	if err := w.tx.QueryRowContext(ctx, last).Scan(&e.Number, &e.Previous); err != nil {
		return err
	}
	e.Number++
	e.At = time.Now().UTC().Truncate(time.Second)
	var packed []byte
	if body != nil {
		var err error
		if e.Body, packed, err = packBody(body); err != nil {
			return err
		}
	}
	text, err := json.Marshal(e)
	if err != nil {
		return err
	}
	e.Hash = signature.Digest(text)
	_, err = w.tx.ExecContext(ctx, "INSERT INTO log VALUES (?, ?, ?, ?)", e.Number, string(text), e.Hash, packed)
	return err
}

// Log returns every entry, oldest first and without its body.
func (r Reader) Log(ctx context.Context) ([]*LogEntry, error) {
	if version, err := r.store.version(ctx, r.from); version < logVersion {
		return nil, err
	}
	var entries []*LogEntry
	err := each(ctx, r.from, "SELECT id, entry, hash FROM log ORDER BY id", func(rows *sql.Rows) error {
		var number int
		var text []byte
		e := &LogEntry{}
		if err := rows.Scan(&number, &text, &e.Hash); err != nil {
			return err
		}
		if json.Unmarshal(text, e) != nil || e.Number != number || signature.Digest(text) != e.Hash {
			e.Number = number
			e.Damage = r.store.changedEntry(number)
		}
		entries = append(entries, e)
		return nil
	})
	return entries, r.store.explain(err)
}

// LogBody reads the body of an entry. It leaves into as it is if there is none.
func (r Reader) LogBody(ctx context.Context, e *LogEntry, into any) error {
	text, err := r.logBody(ctx, e)
	if err != nil || text == nil {
		return err
	}
	return json.Unmarshal(text, into)
}

func (r Reader) logBody(ctx context.Context, e *LogEntry) ([]byte, error) {
	if e.Damage != nil || e.Body == "" {
		return nil, e.Damage
	}
	var packed []byte
	err := r.from.QueryRowContext(ctx, "SELECT body FROM log WHERE id = ?", e.Number).Scan(&packed)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, r.store.explain(err)
	}
	text, err := decompress(nil, packed)
	if err != nil || signature.Digest(text) != e.Body {
		return nil, r.store.changedEntry(e.Number)
	}
	return text, nil
}

func (s *Store) changedEntry(number int) error {
	return s.brokenLog("entry %d of the log is not as it was written", number)
}

func (s *Store) brokenLog(format string, args ...any) error {
	return fmt.Errorf("%s: %w: %s; restore the file from a backup", s.path, ErrDamaged, fmt.Sprintf(format, args...))
}
