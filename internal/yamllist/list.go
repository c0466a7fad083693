// Package yamllist keeps a list of signed items in a YAML file that people also
// edit by hand. An edit is made under a lock, keeps comments, and can be undone.
package yamllist

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Format describes one kind of list.
type Format[T any] struct {
	// Field names the list in the file, and Noun one of its items in a message.
	Field, Noun string
	// Comment heads a new file.
	Comment string
	Version string

	// NewReader returns a function that reads and checks one item after another.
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
}

// Parts point at the fields of an item that the list looks after.
type Parts struct {
	ID, Author *string
	Date       *time.Time
	Written    *Written
}

// Written is an item as its file has it. An item that takes another's is written with its comments.
type Written struct {
	// node is never changed.
	node *yamlfile.Node
	// lines are its text in the file, if a save may copy that.
	lines []byte
	// record is nil if it has none, and standing unless it needs approval.
	record   *approval.Record
	standing *approval.Standing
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
	text, err := Read(path)
	if err != nil {
		return nil, err
	}
	return f.Parse(path, text)
}

// Read returns the text of the list at path, which is empty if it does not exist yet.
func Read(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}

// Parse is Load for a text that the list has, or once had.
func (f *Format[T]) Parse(path string, text []byte) ([]*T, error) {
	_, items, err := f.parse(path, text)
	return items, err
}

func (f *Format[T]) parse(path string, text []byte) (document *yamlfile.Node, items []*T, err error) {
	if text == nil {
		text = fmt.Appendf(nil, "# %s Edit by hand or with tieout; comments are kept.\n\nversion: %s\n", f.Comment, f.Version)
	}
	if document, err = yamlfile.Parse(text); err != nil {
		return nil, nil, yamlfile.In(path, err)
	}
	read := f.NewReader()
	taken := map[string]bool{}
	err = yamlfile.Fields(document.Content[0], map[string]yamlfile.Reader{
		"version": yamlfile.Version(f.Version),
		f.Field: yamlfile.Each(func(node *yamlfile.Node) error {
			rest, record, err := cutRecord(node)
			if err != nil {
				return err
			}
			item, err := read(rest)
			if err != nil {
				return err
			}
			parts := f.Parts(item)
			*parts.Written = Written{node: node, record: record}
			// People copy an item to make another, id and all.
			*parts.ID = freeID(*parts.ID, taken)
			items = append(items, item)
			return nil
		}),
	})
	if err != nil {
		return nil, nil, yamlfile.In(path, err)
	}
	keepLines(text, f.written(items))
	return document, items, nil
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
	// Before and After are its texts, and Old and Items what they hold. An item that stayed as it was is in both.
	Before, After []byte
	Old, Items    []*T
	// Undo is the change that takes the edit back.
	Undo Change[T]
}

// Edit changes the list at path, and returns its items and the change that undoes this one.
func (f *Format[T]) Edit(path string, change Change[T], by Signature) (items []*T, undo Change[T], err error) {
	e, err := f.Save(path, change, by)
	return e.Items, e.Undo, err
}

// Save is Edit for whoever needs to know what changed. It reads the file anew under a
// lock, so that nobody else's items are lost, and leaves alone a file that it cannot read.
func (f *Format[T]) Save(path string, change Change[T], by Signature) (e Edited[T], err error) {
	err = atomicfile.Locked(path, func() (err error) {
		if e.Before, err = Read(path); err != nil {
			return err
		}
		document, old, err := f.parse(path, e.Before)
		if err != nil {
			return err
		}
		e.Old = old
		if e.Items, e.Undo, err = f.apply(old, change, by); err != nil {
			return err
		}
		if e.After, err = format(document, f.Field, f.written(e.Items)); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return atomicfile.WriteBytes(path, e.After)
	})
	return e, err
}
