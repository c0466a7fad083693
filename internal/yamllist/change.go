package yamllist

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Change is an edit of a list, made as a whole or not at all. An item in it that has no author or
// date gets those of the edit's signature. A new version of an item keeps its author, gains an
// editor, and loses its approval.
type Change[T any] struct {
	// Remove holds ids. One that is already gone is no error.
	Remove []string
	// Replace holds new versions of the items that have their ids.
	Replace []T
	// Add holds new items. One whose id is taken gets a suffix, and one with the
	// id of a removed item is a new version of that.
	Add []T
	// Marks approve or reject items.
	Marks []approval.Mark
	// Why is a reason for the log, where the items give none.
	Why string
	// Submit, if set, may give another record to each item that the change writes and nobody has stamped.
	Submit func(*T) approval.Record
	// Known may hold the items as they were last read. Those that the file still has are neither read again nor copied.
	Known []*T

	// restores is set if it takes back another. What it brings back is then as it was, signed or not.
	restores bool
}

// Include makes another change a part of this one.
func (c *Change[T]) Include(other Change[T]) {
	c.Remove = append(c.Remove, other.Remove...)
	c.Replace = append(c.Replace, other.Replace...)
	c.Add = append(c.Add, other.Add...)
}

// Len is the number of items that the change is about.
func (c Change[T]) Len() int { return len(c.Remove) + len(c.Replace) + len(c.Add) + len(c.Marks) }

// Verbatim returns an empty change whose items will be written as they are, with their approvals.
func (*Format[T]) Verbatim() Change[T] { return Change[T]{restores: true} }

// Preview returns the items as they would be after a change, once that is approved.
func (f *Format[T]) Preview(items []*T, change Change[T]) ([]*T, error) {
	items, _, err := f.apply(items, change, Signature{})
	return items, err
}

func (f *Format[T]) apply(old []*T, change Change[T], by Signature) (items []*T, undo Change[T], err error) {
	undo = f.Verbatim()
	admit := func(item, before *T) error {
		if err := f.Check(item); err != nil {
			return err
		}
		record := f.Parts(item).Written.Record()
		if !change.restores {
			record = f.sign(item, before, by)
		}
		f.write(item, before, record)
		if change.Submit != nil && !change.restores && !record.IsStamped() {
			f.write(item, nil, change.Submit(item))
		}
		return nil
	}
	removed := map[string]*T{}
	for _, id := range change.Remove {
		removed[id] = nil
	}
	replacements := map[string]*T{}
	for _, item := range change.Replace {
		replacements[*f.Parts(&item).ID] = &item
	}
	if old, err = f.applyMarks(old, change.Marks); err != nil {
		return nil, undo, err
	}
	items = slices.Grow(items, len(old)+len(change.Add))
	taken := make(map[string]bool, len(old))
	for _, item := range old {
		id := *f.Parts(item).ID
		if _, goes := removed[id]; goes {
			removed[id] = item
			undo.Add = append(undo.Add, *item)
			continue
		}
		if newer := replacements[id]; newer != nil {
			if err := admit(newer, item); err != nil {
				return nil, undo, err
			}
			delete(replacements, id)
			undo.Replace = append(undo.Replace, *item)
			item = newer
		}
		items = append(items, item)
		taken[id] = true
	}
	if len(replacements) > 0 {
		return nil, undo, f.gone(slices.Min(slices.Collect(maps.Keys(replacements))))
	}
	for _, item := range change.Add {
		id := f.Parts(&item).ID
		*id = freeID(*id, taken)
		if err := admit(&item, removed[*id]); err != nil {
			return nil, undo, err
		}
		items = append(items, &item)
		undo.Remove = append(undo.Remove, *id)
	}
	slices.SortStableFunc(items, f.Order)
	return items, undo, nil
}

func (f *Format[T]) gone(id string) error {
	return fmt.Errorf("%s %s is no longer in the list; someone else may have removed it", f.Noun, words.Quote(id))
}

func (f *Format[T]) applyMarks(old []*T, marks []approval.Mark) (items []*T, err error) {
	if len(marks) == 0 {
		return old, nil
	}
	items = slices.Clone(old)
	places := make(map[string]int, len(items))
	for i, item := range items {
		places[*f.Parts(item).ID] = i
	}
	for _, mark := range marks {
		at, found := places[mark.ID]
		if !found {
			return nil, f.gone(mark.ID)
		}
		if items[at], err = f.marked(items[at], mark); err != nil {
			return nil, err
		}
	}
	return items, nil
}

// sign gives an item its author and date, and returns its record. before is its earlier version, or nil.
func (f *Format[T]) sign(item, before *T, by Signature) approval.Record {
	parts := f.Parts(item)
	claimed := *parts.Author
	*parts.Date = cmp.Or(*parts.Date, by.Date)
	if before == nil || f.Supersedes != nil && f.Supersedes(item, before) {
		*parts.Author = cmp.Or(claimed, by.Author)
		if by.Answerable {
			return parts.Written.Record().EditedBy(*parts.Author, by.Author)
		}
		return parts.Written.Record().EditedBy(*parts.Author)
	}
	earlier := f.Parts(before)
	record := earlier.Written.Record()
	*parts.Author = *earlier.Author
	if claimed == *earlier.Author && bytes.Equal(f.content(item, nil), f.content(before, nil)) {
		return record
	}
	*parts.Author = cmp.Or(*earlier.Author, claimed, by.Author)
	return record.EditedBy(*parts.Author, claimed, by.Author)
}

// write renders an item over an earlier version, if it has one, to keep its comments.
func (f *Format[T]) write(item, before *T, record approval.Record) {
	written := f.Parts(item).Written
	earlier := written
	if before != nil {
		earlier = f.Parts(before).Written
	}
	node := yamlfile.Map()
	if tree := earlier.tree(); tree != nil {
		node = yamlfile.Clone(tree)
	}
	f.Render(item, node)
	record.Render(node)
	*written = Written{node: node}
	if record.Editors != nil || record.IsStamped() {
		written.record = &record
	}
}
