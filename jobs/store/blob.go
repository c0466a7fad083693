package store

import (
	"context"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"
)

// Hash names a blob: the 128-bit XXH3 of its contents. The zero Hash names none.
type Hash [16]byte

func hashOf(contents []byte) Hash { return xxh3.Hash128(contents).Bytes() }

// MarshalText implements encoding.TextMarshaler.
func (h Hash) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h[:]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (h *Hash) UnmarshalText(text []byte) error {
	decoded, err := hex.AppendDecode(nil, text)
	copy(h[:], decoded)
	return err
}

// Reader reads what runs name: from the store, or inside the change that records a run.
type Reader struct {
	store *Store
	from  querier
}

// Reader returns a reader of what is recorded.
func (s *Store) Reader() Reader { return Reader{s, s.db} }

// Blob returns the contents that have a hash.
func (r Reader) Blob(ctx context.Context, hash Hash) ([]byte, error) {
	data, err := r.packed(ctx, hash)
	if err != nil {
		return nil, err
	}
	contents, sound := unpack(data, hash)
	if !sound {
		return nil, r.altered()
	}
	return contents, nil
}

// packed returns a blob as it is stored, unchecked.
func (r Reader) packed(ctx context.Context, hash Hash) (data []byte, err error) {
	err = r.from.QueryRowContext(ctx, "SELECT data FROM blobs WHERE hash = ?", hash[:]).Scan(&data)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, r.store.damaged("a part of a run is missing")
	}
	return data, r.store.explain(err)
}

func (r Reader) altered() error { return r.store.damaged("a part of a run is not as it was recorded") }

// Value reads what Writer.Value stored.
func (r Reader) Value(ctx context.Context, hash Hash, into any) error {
	text, err := r.Blob(ctx, hash)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// Stream reads what Writer.Stream stored.
func (r Reader) Stream(ctx context.Context, hash Hash) io.Reader {
	s := &streamReader{ctx: ctx, reader: r}
	s.err = r.Value(ctx, hash, &s.chunks)
	return s
}

type streamReader struct {
	ctx    context.Context
	reader Reader
	chunks []Hash
	unread []byte
	err    error
}

func (s *streamReader) Read(p []byte) (int, error) {
	for len(s.unread) == 0 {
		if s.err != nil {
			return 0, s.err
		}
		if len(s.chunks) == 0 {
			return 0, io.EOF
		}
		s.unread, s.err = s.reader.Blob(s.ctx, s.chunks[0])
		s.chunks = s.chunks[1:]
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

// Writer stores the blobs of the run that is being recorded. Any goroutine may use it.
type Writer struct {
	Reader
	run     int
	buffers sync.Pool
	// used has the hashes that are stored, since many tables have some of the same.
	used sync.Map

	mu sync.Mutex
	tx *sql.Tx
	// failed is the first error. SQLite may have rolled back with it, and would
	// then commit each later statement by itself.
	failed error
	// prepared has the statements by their texts.
	prepared map[string]*sql.Stmt
}

// LogWriter returns a writer of entries that are to come before that of the run.
func (w *Writer) LogWriter() *LogWriter { return w.store.logWriter(w.tx) }

// Sink takes the blobs of a run.
type Sink interface {
	// Blob stores contents, unless they are there already, and returns their hash.
	Blob(ctx context.Context, contents []byte) (Hash, error)
	// put is Blob for contents that have a hash, and a way of their own to be packed.
	put(ctx context.Context, hash Hash, pack packer) error
}

// Blob implements Sink.
func (w *Writer) Blob(ctx context.Context, contents []byte) (Hash, error) {
	hash := hashOf(contents)
	return hash, w.put(ctx, hash, compressed(contents))
}

func (w *Writer) put(ctx context.Context, hash Hash, pack packer) error {
	if _, used := w.used.Load(hash); used {
		return nil
	}
	var id int64
	var data []byte
	err := w.execute(ctx, "SELECT id, data FROM blobs WHERE hash = ?", []any{hash[:]}, &id, &data)
	// A new run must not inherit damage, so a stored copy is checked, and mended.
	// One that is far larger than a block is just stored again, which takes less memory.
	const mostChecked = 1 << 20
	if err == nil && (id == 0 || len(data) > mostChecked || !intact(data, hash)) {
		buffer, _ := w.buffers.Get().(*[]byte)
		if buffer == nil {
			buffer = new([]byte)
		}
		defer w.buffers.Put(buffer)
		if *buffer, err = pack((*buffer)[:0]); err != nil {
			return err
		}
		const upsert = "INSERT INTO blobs (hash, data) VALUES (?, ?) " +
			"ON CONFLICT (hash) DO UPDATE SET data = excluded.data RETURNING id"
		err = w.execute(ctx, upsert, []any{hash[:], *buffer}, &id)
	}
	if err == nil {
		err = w.execute(ctx, "INSERT OR IGNORE INTO uses VALUES (?, ?)", []any{w.run, id})
	}
	if err == nil {
		w.used.Store(hash, true)
	}
	return err
}

// execute runs a statement, and scans its row if it has one.
func (w *Writer) execute(ctx context.Context, statement string, args []any, into ...any) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.failed != nil {
		return w.failed
	}
	prepared, err := w.prepare(ctx, statement)
	if err == nil {
		err = prepared.QueryRowContext(ctx, args...).Scan(into...)
	}
	if !errors.Is(err, sql.ErrNoRows) {
		w.failed = w.store.explain(err)
	}
	return w.failed
}

// prepare compiles a statement once. The end of the transaction closes it.
func (w *Writer) prepare(ctx context.Context, statement string) (prepared *sql.Stmt, err error) {
	if w.prepared == nil {
		w.prepared = map[string]*sql.Stmt{}
	}
	if w.prepared[statement] == nil {
		w.prepared[statement], err = w.tx.PrepareContext(ctx, statement)
	}
	return w.prepared[statement], err
}

// Value stores a value as JSON.
func (w *Writer) Value(ctx context.Context, value any) (Hash, error) { return keepValue(ctx, w, value) }

func keepValue(ctx context.Context, sink Sink, value any) (Hash, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return Hash{}, err
	}
	return sink.Blob(ctx, text)
}

// chunkSize is how much of a stream one blob holds.
const chunkSize = 1 << 20

// Stream stores what write produces, which may be of any size.
func (w *Writer) Stream(ctx context.Context, write func(io.Writer) error) (Hash, error) {
	s := &streamWriter{ctx: ctx, writer: w}
	err := write(s)
	if err == nil {
		err = s.flush()
	}
	if err != nil {
		return Hash{}, err
	}
	return w.Value(ctx, s.chunks)
}

type streamWriter struct {
	ctx     context.Context
	writer  *Writer
	chunks  []Hash
	pending []byte
}

func (s *streamWriter) Write(p []byte) (int, error) {
	for piece := range slices.Chunk(p, chunkSize) {
		s.pending = append(s.pending, piece...)
		if len(s.pending) >= chunkSize {
			if err := s.flush(); err != nil {
				return 0, err
			}
		}
	}
	return len(p), nil
}

func (s *streamWriter) flush() error {
	hash, err := s.writer.Blob(s.ctx, s.pending)
	s.chunks = append(s.chunks, hash)
	s.pending = s.pending[:0]
	return err
}
