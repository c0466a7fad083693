package evidence

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/klauspost/compress/zip"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/signoff"
	"github.com/tieout-dev/tieout/jobs/store"
)

// Verification is what came of verifying a pack. Close it when done.
type Verification struct {
	// Broken says how the pack is not as it was written or signed. Nothing else is then known.
	Broken error

	SignOff *signoff.SignOff
	// History has its runs.
	History *history.History
	Repeats []Repeat
	// The rest is the word of whoever packed it. Void is what voided the sign-off then.
	Void              []string
	Packed            time.Time
	PackedBy, Release string

	room *room
}

// Close removes what was unpacked.
func (v *Verification) Close() {
	if v.room != nil {
		v.room.Close()
	}
}

// Fault says why the answer is no, and is nil if it is yes.
func (v *Verification) Fault() error {
	if v.Broken != nil {
		return v.Broken
	}
	for _, repeat := range v.Repeats {
		if repeat.Fault != nil {
			return fmt.Errorf("%s does not repeat: %w", repeat.Day, repeat.Fault)
		}
	}
	if len(v.Void) > 0 {
		return errors.New("its runs repeat, but when it was packed the sign-off was " + v.SignOff.Standing(v.Void))
	}
	return nil
}

// Open counts the differences that its runs left open.
func (v *Verification) Open() (open int) {
	for _, repeat := range v.Repeats {
		open += repeat.Open
	}
	return open
}

// verifier reads a pack that anyone may have written.
type verifier struct {
	*Verification
	manifest manifest
	// members go by their names, and unread are those that nothing has accounted for yet.
	members  map[string]*zip.File
	unread   map[string]bool
	mu       sync.Mutex
	inputs   map[string]store.Input
	progress *table.Progress
}

// Verify checks the pack at path against its signatures and seals, and repeats its runs in a
// temporary folder. It fails only if the file is no pack that it knows, or it cannot do its work.
func Verify(ctx context.Context, path string, progress *table.Progress) (*Verification, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // nothing was written
	v := &verifier{Verification: &Verification{}, inputs: map[string]store.Input{}, progress: progress}
	if err := v.open(file); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if v.Broken == nil {
		v.Broken = parallel.Contain(ctx, func(context.Context) error { return v.readSignOff() })
	}
	if v.Broken != nil {
		return v.Verification, nil
	}
	if v.room, err = newRoom(ctx, v.SignOff.Job, progress); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	v.History = v.room.History
	if v.Broken = v.room.withoutFolder(parallel.Contain(ctx, v.unpack)); v.Broken == nil {
		for _, day := range v.SignOff.Sealed() {
			v.Repeats = append(v.Repeats, v.room.repeat(ctx, day, v.manifest.Runs[day.Run.ID], v.copyFile))
		}
	}
	if ctx.Err() != nil {
		v.Close()
		return nil, ctx.Err()
	}
	return v.Verification, nil
}

func (v *verifier) open(file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(file, info.Size())
	if err != nil {
		return errors.New("this is not an evidence pack, or it is cut short; tieout evidence writes one")
	}
	v.members, v.unread = map[string]*zip.File{}, map[string]bool{}
	left := uint64(info.Size())
	for _, member := range archive.File {
		// Members that share their bytes could unpack to any size.
		if v.members[member.Name] != nil || member.CompressedSize64 > left {
			v.Broken = fmt.Errorf("its member %s repeats or overlaps another", words.Quote(member.Name))
			return nil
		}
		left -= member.CompressedSize64
		v.members[member.Name] = member
		v.unread[member.Name] = !member.FileInfo().IsDir()
	}
	if v.members[manifestName] == nil {
		return errors.New("this zip is not an evidence pack; tieout evidence writes one")
	}
	text, err := v.read(manifestName)
	if err != nil || json.Unmarshal(text, &v.manifest) != nil {
		v.Broken = errors.New(manifestName + " cannot be read")
	}
	if v.manifest.Version > packVersion {
		return fmt.Errorf("the pack has version %d, and this tieout reads version %d; upgrade tieout",
			v.manifest.Version, packVersion)
	}
	return nil
}

// largestText is above any member but the runs' files, which are not held in memory.
const largestText = 1 << 30

func (v *verifier) use(name string, with func(io.Reader) error) error {
	member := v.members[name]
	if member == nil {
		return fmt.Errorf("%s is missing", name)
	}
	v.mu.Lock()
	delete(v.unread, name)
	v.mu.Unlock()
	contents, err := member.Open()
	if err == nil {
		defer contents.Close() //nolint:errcheck // nothing was written
		err = with(contents)
	}
	if err != nil {
		return fmt.Errorf("%s is not as it was packed: %w", name, err)
	}
	return nil
}

func (v *verifier) read(name string) (text []byte, err error) {
	err = v.use(name, func(contents io.Reader) (err error) {
		if v.members[name].UncompressedSize64 > largestText {
			return errors.New("it is too large")
		}
		text, err = io.ReadAll(contents)
		return err
	})
	return text, err
}

func (v *verifier) copyFile(ctx context.Context, to io.Writer, member string) error {
	return v.use(member, func(from io.Reader) error { return copyInput(ctx, to, from, v.inputs[member], v.progress) })
}

func (v *verifier) readSignOff() error {
	m := &v.manifest
	text, err := v.read(recordName)
	if err != nil {
		return err
	}
	if v.SignOff, err = signoff.Parse(text); err != nil {
		return err
	}
	v.SignOff.Number, v.SignOff.Prepared, v.SignOff.Reviewed = m.SignOff, m.Prepared, m.Reviewed
	v.Void, v.Packed, v.PackedBy, v.Release = m.Void, m.Packed, m.PackedBy, m.Release
	return v.SignOff.CheckStamps()
}

// unpack restores the runs, and accounts for every member.
func (v *verifier) unpack(ctx context.Context) error {
	sealer := &store.Sealer{Reader: v.History.Stored()}
	for _, day := range v.SignOff.Sealed() {
		summary, err := v.read(summaryName(day.Date))
		if err != nil {
			return err
		}
		packed := v.manifest.Runs[day.Run.ID]
		if packed.Basis != FromFiles && packed.Basis != FromRows {
			return fmt.Errorf("%s does not say what %s is repeated from", manifestName, day)
		}
		part := func(hash store.Hash) ([]byte, error) { return v.read(partName(hash)) }
		if err := v.room.restore(ctx, summary, packed.Parts, part); err != nil {
			return err
		}
		if err := day.CheckSeal(ctx, v.History, sealer); err != nil {
			return err
		}
		if err := v.checkInputs(ctx, day.Find(v.History)); err != nil {
			return err
		}
	}
	if err := v.SignOff.CheckDays(v.History); err != nil {
		return err
	}
	if err := v.checkCopies(ctx); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(v.unread)) {
		if v.unread[name] {
			return fmt.Errorf("it has a member %s, which no run accounts for", words.Quote(name))
		}
	}
	return nil
}

// checkInputs fails unless those of a run's files that the pack has are the ones that it read.
func (v *verifier) checkInputs(ctx context.Context, run *history.Run) error {
	inputs, err := v.History.InputsOf(ctx, run)
	if err != nil {
		return err
	}
	for _, input := range inputs {
		name := inputName(run.Date, input)
		if input.SHA256 == "" || v.members[name] == nil {
			continue
		}
		v.inputs[name] = input
		if err := v.copyFile(ctx, io.Discard, name); err != nil {
			return err
		}
	}
	return nil
}

func (v *verifier) checkCopies(ctx context.Context) error {
	texts, err := derived(ctx, v.History, v.SignOff)
	if err != nil {
		return err
	}
	for _, name := range append(slices.Sorted(maps.Keys(texts)), readMeName, documentName) {
		text, err := v.read(name)
		if err != nil {
			return err
		}
		want, isDerived := texts[name]
		if isDerived && !bytes.Equal(text, want) || !isDerived && signature.Digest(text) != v.manifest.Copies[name] {
			return fmt.Errorf("%s is not as it was packed", name)
		}
	}
	return nil
}
