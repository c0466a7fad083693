// Package yamllist keeps a list of signed items in a YAML file that people also
// edit by hand. An edit is made under a lock, keeps comments, and can be undone.
package yamllist

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Format describes one kind of list.
type Format[T any] struct {
	// Field names the list in the file, and Noun one of its items in a message.
	Field, Noun string
	// Comment heads a new file.
	Comment string
	Version string

	// NewReader returns a function that reads and checks one item after another. It keeps no node.
	NewReader func() func(*yamlfile.Node) (*T, error)
	// Render writes an item over a mapping, which may hold an earlier version of it.
	Render func(*T, *yamlfile.Node)
	Check  func(*T) error
	// Order must not depend on who added what when, so that two people's changes merge.
	Order func(a, b *T) int
	Parts func(*T) Parts

	// The rest may be left out.

	// Describe says what an item is in a few words.
	Describe func(*T) Told
	// Supersedes reports whether an item is a decision of its own, and no new version of the one whose place it takes.
	Supersedes func(item, before *T) bool

	// lodging has the plain items of lists that are too long for memory, by their lines.
	lodging scratch.Lodging[T]
}

// Parts point at the fields of an item that the list looks after.
type Parts struct {
	ID, Author *string
	Date       *time.Time
	Written    *Written
}

// Written is an item as its file has it. An item that takes another's is written with its comments.
type Written struct {
	// node is never changed. A plain item has only its lines: see tree.
	node *yamlfile.Node
	// lines are its text in the file, if a save may copy that.
	lines string
	// record is nil if it has none, and standing unless it needs approval.
	record   *approval.Record
	standing *approval.Standing
	// asRead is set if the item, with its id, is just what its lines say.
	asRead bool
}

// Signature says who makes an edit, and on what day.
type Signature struct {
	Author string
	Date   time.Time
	// Answerable makes them an editor of any item that they add in another's name.
	Answerable bool
}

// Load reads the list at path. A list that does not exist yet is empty.
func (f *Format[T]) Load(path string) ([]*T, error) {
	disk := DiskFor(path)
	defer disk.Close()
	text, err := Read(path, disk)
	if err != nil {
		return nil, err
	}
	_, items, err := f.parse(path, text, reading[T]{ownsText: disk == nil})
	return items, err
}

// DiskFor returns where to read the texts of some lists to, which is nil if they fit in memory.
func DiskFor(paths ...string) *scratch.Disk {
	var size int64
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			size += info.Size()
		}
	}
	if !isLong(size) {
		return nil
	}
	return new(scratch.Disk)
}

// isLong reports whether the items of so much text would take over a quarter of the budget.
func isLong(size int64) bool {
	const worthAFile, itemsPerText = 1 << 20, 4
	return size > worthAFile && scratch.Shares(4*itemsPerText*size) > 1
}

// Read returns the text of the list at path, which is empty if it does not exist yet.
func Read(path string, onto *scratch.Disk) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	// With room to spare, an edit can put the next text in its place.
	text := bytes.NewBuffer(scratch.Array[byte](onto, int(info.Size()+info.Size()/64+bytes.MinRead))[:0])
	_, err = text.ReadFrom(file)
	return text.Bytes(), err
}

// Parse is Load for a text that the list has, or once had.
func (f *Format[T]) Parse(path string, text []byte) ([]*T, error) {
	return f.ParseKnowing(path, text, nil)
}

// ParseKnowing is Parse for someone who has the items of a text much like this one. It is quicker,
// and returns those very items where the text still has them.
func (f *Format[T]) ParseKnowing(path string, text []byte, known []*T) ([]*T, error) {
	_, items, err := f.parse(path, text, reading[T]{known: known})
	return items, err
}

// reading is what makes a text cheaper to read.
type reading[T any] struct {
	// known are items that it may have.
	known []*T
	// ownsText is set if nothing will change it, so that its items need no copy of their lines.
	ownsText bool
	// lodges is set if its items go to disk.
	lodges bool
}

// parse returns the items, and a document that has all but them as the text does.
func (f *Format[T]) parse(path string, text []byte, r reading[T]) (document *yamlfile.Node, items []*T, err error) {
	if text == nil {
		text = fmt.Appendf(nil, "# %s Edit by hand or with tieout; comments are kept.\n\nversion: %s\n", f.Comment, f.Version)
	}
	if document, items, err = f.parsePieces(withPlainLineEnds(text), r); err == nil {
		return document, items, nil
	}
	document, items, err = f.parseTree(text, nil)
	return document, items, yamlfile.In(path, err)
}

// parseTree reads a text as one tree. The runs take the places of their stand-ins, and are deleted as they do.
func (f *Format[T]) parseTree(text []byte, runs map[string][]*T) (document *yamlfile.Node, items []*T, err error) {
	if document, err = yamlfile.Parse(text); err != nil {
		return nil, nil, err
	}
	read := f.NewReader()
	var inText []*Written
	err = yamlfile.Fields(document.Content[0], map[string]yamlfile.Reader{
		"version": yamlfile.Version(f.Version),
		f.Field: yamlfile.Each(func(node *yamlfile.Node) error {
			if run := runs[node.Value]; run != nil && !annotated(node) {
				delete(runs, node.Value)
				items = append(items, run...)
				inText = append(inText, &Written{node: node})
				return nil
			}
			item, err := f.readItem(read, node)
			if err != nil {
				return err
			}
			items = append(items, item)
			inText = append(inText, f.Parts(item).Written)
			return nil
		}),
	})
	if err != nil {
		return nil, nil, err
	}
	keepLines(text, inText)
	f.freeIDs(items)
	return document, items, nil
}

func (f *Format[T]) readItem(read func(*yamlfile.Node) (*T, error), node *yamlfile.Node) (*T, error) {
	rest, record, err := cutRecord(node)
	if err != nil {
		return nil, err
	}
	item, err := read(rest)
	if err != nil {
		return nil, err
	}
	*f.Parts(item).Written = Written{node: node, record: record}
	return item, nil
}

// freeIDs tells the items apart. People copy one to make another, id and all.
func (f *Format[T]) freeIDs(items []*T) {
	taken := make(map[string]bool, len(items))
	for i, item := range items {
		id := *f.Parts(item).ID
		if free := freeID(id, taken); free != id {
			items[i] = new(*item) // others may have it
			parts := f.Parts(items[i])
			*parts.ID = free
			parts.Written.asRead = false
		}
	}
}

func (f *Format[T]) written(items []*T) []*Written {
	written := make([]*Written, len(items))
	for i, item := range items {
		written[i] = f.Parts(item).Written
	}
	return written
}

func freeID(id string, taken map[string]bool) string {
	free := id
	for n := 2; taken[free]; n++ {
		free = fmt.Sprintf("%s-%d", id, n)
	}
	taken[free] = true
	return free
}

// Edited is what an edit made of a list.
type Edited[T any] struct {
	// After is its new text. Old are its items before, and Items those now. One that stayed as it was is in both.
	After      []byte
	Old, Items []*T
	// Undo is the change that takes the edit back.
	Undo Change[T]
}

// Edit changes the list at path, and returns its items and the change that undoes this one.
func (f *Format[T]) Edit(path string, change Change[T], by Signature) (items []*T, undo Change[T], err error) {
	e, err := f.Save(path, nil, change, by, func([]byte) {})
	return e.Items, e.Undo, err
}

// Save is Edit for whoever needs to know what changed. It reads the file anew under a
// lock, so that nobody else's items are lost, and leaves alone a file that it cannot read.
// see is shown the text that is to be edited, which is valid only during the call. The new one may be on the disk.
func (f *Format[T]) Save(
	path string,
	disk *scratch.Disk,
	change Change[T],
	by Signature,
	see func([]byte),
) (e Edited[T], err error) {
	err = atomicfile.Locked(path, func() error {
		before, err := Read(path, disk)
		if err != nil {
			return err
		}
		document, old, err := f.parse(path, before, reading[T]{known: change.Known})
		if err != nil {
			return err
		}
		e.Old = old
		if e.Items, e.Undo, err = f.apply(old, change, by); err != nil {
			return err
		}
		see(before)
		if e.After, err = format(before[:0], document, f.Field, f.written(e.Items)); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return atomicfile.WriteBytes(path, e.After)
	})
	return e, err
}
