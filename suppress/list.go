package suppress

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

const (
	formatVersion = "1"
	newList       = "# Differences that have been explained. Edit by hand or with tieout; comments are kept.\n\nversion: " + formatVersion + "\n"
)

// Load reads the list at path. A list that does not exist yet is empty.
func Load(path string) ([]*Entry, error) {
	_, entries, err := load(path)
	return entries, err
}

func load(path string) (document *yamlfile.Node, entries []*Entry, err error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		text, err = []byte(newList), nil
	}
	if err != nil {
		return nil, nil, err
	}
	if document, err = yamlfile.Parse(text); err != nil {
		return nil, nil, yamlfile.In(path, err)
	}
	reader, taken := newEntryReader(), map[string]bool{}
	err = yamlfile.Fields(document.Content[0], map[string]yamlfile.Reader{
		"version": yamlfile.Version(formatVersion),
		"suppressions": yamlfile.Each(func(node *yamlfile.Node) error {
			entry, err := reader.read(node)
			if err == nil {
				// People copy an entry to make another, id and all.
				entry.ID = freeID(entry.ID, taken)
				entries = append(entries, entry)
			}
			return err
		}),
	})
	if err != nil {
		return nil, nil, yamlfile.In(path, err)
	}
	keepLines(text, entries)
	return document, entries, nil
}

func freeID(id string, taken map[string]bool) string {
	free := id
	for n := 2; taken[free]; n++ {
		free = fmt.Sprintf("%s-%d", id, n)
	}
	taken[free] = true
	return free
}

// Change is an edit of a list, made as a whole or not at all.
type Change struct {
	// Remove holds ids. One that is already gone is no error.
	Remove []string
	// Replace holds new versions of the entries that have their ids.
	Replace []Entry
	// Add holds new entries. One whose id is taken gets a suffix.
	Add []Entry
}

// Edit changes the list at path, and returns its entries and the change that
// undoes this one. It reads the file anew under a lock, so that nobody else's
// entries are lost, and leaves alone a file that it cannot read.
func Edit(path string, change Change) (entries []*Entry, undo Change, err error) {
	err = atomicfile.Locked(path, func() error {
		document, old, err := load(path)
		if err != nil {
			return err
		}
		if entries, undo, err = change.apply(old); err != nil {
			return err
		}
		return save(path, document, entries)
	})
	return entries, undo, err
}

// Preview returns the entries as they would be after the change.
func (c Change) Preview(entries []*Entry) ([]*Entry, error) {
	entries, _, err := c.apply(entries)
	return entries, err
}

func (c Change) apply(old []*Entry) (entries []*Entry, undo Change, err error) {
	removed, replaced := map[string]bool{}, map[string]*Entry{}
	for _, id := range c.Remove {
		removed[id] = true
	}
	for _, entry := range c.Replace {
		replaced[entry.ID] = &entry
	}
	taken := map[string]bool{}
	for _, entry := range old {
		if removed[entry.ID] {
			undo.Add = append(undo.Add, *entry)
			continue
		}
		if newer := replaced[entry.ID]; newer != nil {
			if err := newer.Check(); err != nil {
				return nil, undo, err
			}
			delete(replaced, entry.ID)
			undo.Replace = append(undo.Replace, *entry)
			newer.node, newer.lines, entry = newer.render(entry.node), nil, newer
		}
		entries, taken[entry.ID] = append(entries, entry), true
	}
	for id := range replaced {
		return nil, undo, fmt.Errorf("suppression %s is no longer in the list; someone else may have removed it", words.Quote(id))
	}
	for _, entry := range c.Add {
		if err := entry.Check(); err != nil {
			return nil, undo, err
		}
		entry.ID = freeID(entry.ID, taken)
		entry.node, entry.lines = entry.render(entry.node), nil
		entries, undo.Remove = append(entries, &entry), append(undo.Remove, entry.ID)
	}
	slices.SortStableFunc(entries, byPlace)
	return entries, undo, nil
}

// byPlace keeps the list in an order that does not depend on who added what
// when, so that two people's changes merge.
func byPlace(a, b *Entry) int {
	return cmp.Or(
		slices.CompareFunc(a.Key, b.Key, func(x, y Field) int { return strings.Compare(x.Text, y.Text) }),
		strings.Compare(a.Column, b.Column),
		strings.Compare(a.ID, b.ID),
	)
}

func save(path string, document *yamlfile.Node, entries []*Entry) error {
	text, err := format(document, entries)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}
