package evidence

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/klauspost/compress/zip"

	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/signoff"
	"github.com/tieout-dev/tieout/jobs/store"
)

// Packing says what to pack.
type Packing struct {
	*history.History
	SignOff *signoff.SignOff
	// Void is what voids it now, and Document its document as a PDF.
	Void     []string
	Document []byte
	// RowsOnly leaves out the files that the runs read.
	RowsOnly bool

	By, Release string
	At          time.Time
}

// packer is a pack that is being written.
type packer struct {
	Packing
	manifest manifest
	// files are the inputs that go in, by the names of their members.
	files map[string]store.Input
}

// Write writes a pack at path, which nobody can read who cannot read the history or one of
// its files. It repeats each run first, to find what that can be done from, and returns how it went.
func (p Packing) Write(ctx context.Context, path string) ([]Repeat, error) {
	s := p.SignOff
	w := &packer{Packing: p, files: map[string]store.Input{}}
	w.manifest = manifest{
		Version:  packVersion,
		Packed:   p.At.UTC().Truncate(time.Second),
		PackedBy: p.By,
		Release:  p.Release,
		SignOff:  s.Number,
		Prepared: s.Prepared,
		Reviewed: s.Reviewed,
		Void:     p.Void,
		Runs:     map[int]packedRun{},
		Copies:   map[string]string{readMeName: signature.Digest([]byte(readMe)), documentName: signature.Digest(p.Document)},
	}
	sealer := &store.Sealer{Reader: p.Stored()}
	for _, day := range s.Sealed() {
		if err := day.CheckSeal(ctx, p.History, sealer); err != nil {
			return nil, fmt.Errorf("there is nothing to pack, because %w; restore the history from a backup", err)
		}
		if err := w.gather(ctx, day.Find(p.History)); err != nil {
			return nil, err
		}
	}
	repeats, err := w.rehearse(ctx)
	if err != nil {
		return nil, err
	}
	originals := []string{p.Job.HistoryPath()}
	for _, input := range w.files {
		originals = append(originals, w.onDisk(input))
	}
	return repeats, atomicfile.WriteRestricted(path, originals, func(to io.Writer) error { return w.write(ctx, to) })
}

func (w *packer) onDisk(input store.Input) string {
	return w.Job.Beside(filepath.FromSlash(input.Path))
}

// gather finds a run's parts, and those of its files that are still as it read them.
func (w *packer) gather(ctx context.Context, run *history.Run) error {
	parts, err := w.Stored().Parts(ctx, run)
	if err != nil {
		return err
	}
	inputs, err := w.InputsOf(ctx, run)
	if err != nil {
		return err
	}
	packed := packedRun{Basis: FromFiles, Parts: parts}
	for _, input := range inputs {
		if input.IsFile() && input.SHA256 == "" {
			continue // it lay beside the tables, and was not read
		}
		if why := w.leaveOut(ctx, input); why == "" {
			w.files[inputName(run.Date, input)] = input
		} else if packed.Why == "" {
			packed.Basis, packed.Why = FromRows, why
		}
	}
	w.manifest.Runs[run.ID] = packed
	return ctx.Err()
}

// leaveOut says why an input does not go in, or is empty if it does.
func (w *packer) leaveOut(ctx context.Context, input store.Input) string {
	switch {
	case w.RowsOnly:
		return "its files were left out"
	case !input.IsFile():
		return "source " + input.Source + " was a database or a pipe"
	}
	switch sum, err := feeds.HashFile(ctx, w.onDisk(input)); {
	case err != nil:
		return input.Path + " is gone"
	case sum != input.SHA256:
		return input.Path + " has changed"
	}
	return ""
}

// rehearse repeats the runs as an auditor will. One whose files do not give its result there, as
// when its rules look something up in a database, is repeated from its rows instead.
func (w *packer) rehearse(ctx context.Context) (repeats []Repeat, err error) {
	room, err := newRoom(ctx, w.SignOff.Job, w.Progress())
	if err != nil {
		return nil, err
	}
	defer room.Close()
	for _, day := range w.SignOff.Sealed() {
		run := day.Find(w.History)
		packed := w.manifest.Runs[run.ID]
		summary, err := w.Stored().Summary(ctx, run)
		if err != nil {
			return nil, err
		}
		blob := func(hash store.Hash) ([]byte, error) { return w.Stored().Blob(ctx, hash) }
		if err := room.restore(ctx, summary, packed.Parts, blob); err != nil {
			return nil, err
		}
		repeat := room.repeat(ctx, day, packed, w.copyFile)
		if repeat.Fault != nil && packed.Basis == FromFiles {
			packed.Basis, packed.Why = FromRows, repeat.Fault.Error()
			w.manifest.Runs[run.ID] = packed
			repeat = room.repeat(ctx, day, packed, w.copyFile)
		}
		repeats = append(repeats, repeat)
	}
	return repeats, ctx.Err()
}

// copyFile copies the input that is to be a member.
func (w *packer) copyFile(ctx context.Context, to io.Writer, member string) error {
	input := w.files[member]
	file, err := os.Open(w.onDisk(input))
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // nothing was written
	return copyInput(ctx, to, file, input, w.Progress())
}

// copyInput copies a file, and fails unless it is the one that a run read.
func copyInput(ctx context.Context, to io.Writer, from io.Reader, input store.Input, progress *table.Progress) error {
	const step = 1 << 20
	sum := sha256.New()
	progress.Expect(input.Size)
	to, from = io.MultiWriter(to, sum), io.LimitReader(from, input.Size+1)
	for {
		n, err := io.CopyN(to, from, step)
		progress.Advance(n)
		if err == io.EOF { //nolint:errorlint // CopyN returns it bare
			break
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	if hex.EncodeToString(sum.Sum(nil)) != input.SHA256 {
		return errors.New(input.Path + " is not the file that the run read")
	}
	return nil
}

func (w *packer) write(ctx context.Context, to io.Writer) error {
	texts, err := derived(ctx, w.History, w.SignOff)
	if err != nil {
		return err
	}
	texts[readMeName], texts[documentName], texts[recordName] = []byte(readMe), w.Document, w.SignOff.Text
	if texts[manifestName], err = json.MarshalIndent(w.manifest, "", " "); err != nil {
		return err
	}
	members := map[string]func(io.Writer) error{}
	add := func(name string, read func() ([]byte, error)) {
		members[name] = func(to io.Writer) error {
			text, err := read()
			if err == nil {
				_, err = to.Write(text)
			}
			return err
		}
	}
	for name, text := range texts {
		add(name, func() ([]byte, error) { return text, nil })
	}
	for _, day := range w.SignOff.Sealed() {
		add(summaryName(day.Date), func() ([]byte, error) { return w.Stored().Summary(ctx, day.Find(w.History)) })
		for _, hash := range w.manifest.Runs[day.Run.ID].Parts {
			add(partName(hash), func() ([]byte, error) { return w.Stored().Blob(ctx, hash) })
		}
	}
	for name := range w.files {
		members[name] = func(to io.Writer) error { return w.copyFile(ctx, to, name) }
	}
	return writeZip(ctx, to, members, w.At)
}

func writeZip(ctx context.Context, to io.Writer, members map[string]func(io.Writer) error, at time.Time) error {
	archive := zip.NewWriter(to)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: at}
		header.SetMode(0o600) // what is unzipped is no more readable than the pack
		member, err := archive.CreateHeader(header)
		if err == nil {
			err = members[name](member)
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
	}
	return archive.Close()
}
