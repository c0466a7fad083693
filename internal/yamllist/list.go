// Package yamllist keeps a list of signed items in a YAML file that people also
// edit by hand. An edit is made under a lock, keeps comments, and can be undone.
package yamllist

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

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
}

// Signature says who makes an edit, and on what day.
type Signature struct {
	Author string
	Date   time.Time
}

// Load reads the list at path. A list that does not exist yet is empty.
func (f *Format[T]) Load(path string) ([]*T, error) {
	_, items, err := f.load(path)
	return items, err
}

func (f *Format[T]) load(path string) (document *yamlfile.Node, items []*T, err error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		text = fmt.Appendf(nil, "# %s Edit by hand or with tieout; comments are kept.\n\nversion: %s\n", f.Comment, f.Version)
	} else if err != nil {
		return nil, nil, err
	}
	if document, err = yamlfile.Parse(text); err != nil {
		return nil, nil, yamlfile.In(path, err)
	}
	read := f.NewReader()
	taken := map[string]bool{}
	err = yamlfile.Fields(document.Content[0], map[string]yamlfile.Reader{
		"version": yamlfile.Version(f.Version),
		f.Field: yamlfile.Each(func(node *yamlfile.Node) error {
			item, err := read(node)
			if err != nil {
				return err
			}
			parts := f.Parts(item)
			parts.Written.node = node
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

// Edit changes the list at path, and returns its items and the change that undoes
// this one. It reads the file anew under a lock, so that nobody else's items are
// lost, and leaves alone a file that it cannot read.
func (f *Format[T]) Edit(path string, change Change[T], by Signature) (items []*T, undo Change[T], err error) {
	err = atomicfile.Locked(path, func() error {
		document, old, err := f.load(path)
		if err != nil {
			return err
		}
		if items, undo, err = f.apply(old, change, by); err != nil {
			return err
		}
		text, err := format(document, f.Field, f.written(items))
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return atomicfile.WriteBytes(path, text)
	})
	return items, undo, err
}
