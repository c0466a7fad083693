package yamllist

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Change is an edit of a list, made as a whole or not at all. An item in it that
// has no author or date gets those of the edit's signature.
type Change[T any] struct {
	// Remove holds ids. One that is already gone is no error.
	Remove []string
	// Replace holds new versions of the items that have their ids.
	Replace []T
	// Add holds new items. One whose id is taken gets a suffix, and one with the
	// id of a removed item gets its comments.
	Add []T
}

// Include makes another change a part of this one.
func (c *Change[T]) Include(other Change[T]) {
	c.Remove = append(c.Remove, other.Remove...)
	c.Replace = append(c.Replace, other.Replace...)
	c.Add = append(c.Add, other.Add...)
}

// Len is the number of items that the change is about.
func (c Change[T]) Len() int { return len(c.Remove) + len(c.Replace) + len(c.Add) }

// Preview returns the items as they would be after a change.
func (f *Format[T]) Preview(items []*T, change Change[T]) ([]*T, error) {
	items, _, err := f.apply(items, change, Signature{})
	return items, err
}

func (f *Format[T]) apply(old []*T, change Change[T], by Signature) (items []*T, undo Change[T], err error) {
	removed := map[string]*yamlfile.Node{}
	for _, id := range change.Remove {
		removed[id] = nil
	}
	replacements := map[string]*T{}
	for _, item := range change.Replace {
		replacements[*f.Parts(&item).ID] = &item
	}
	taken := map[string]bool{}
	for _, item := range old {
		parts := f.Parts(item)
		id := *parts.ID
		if _, goes := removed[id]; goes {
			removed[id] = parts.Written.node
			undo.Add = append(undo.Add, *item)
			continue
		}
		if newer := replacements[id]; newer != nil {
			if err := f.admit(newer, parts.Written.node, by); err != nil {
				return nil, undo, err
			}
			delete(replacements, id)
			undo.Replace = append(undo.Replace, *item)
			item = newer
		}
		items = append(items, item)
		taken[id] = true
	}
	for id := range replacements {
		return nil, undo, fmt.Errorf("%s %s is no longer in the list; someone else may have removed it",
			f.Noun, words.Quote(id))
	}
	for _, item := range change.Add {
		parts := f.Parts(&item)
		earlier := cmp.Or(parts.Written.node, removed[*parts.ID])
		*parts.ID = freeID(*parts.ID, taken)
		if err := f.admit(&item, earlier, by); err != nil {
			return nil, undo, err
		}
		items = append(items, &item)
		undo.Remove = append(undo.Remove, *parts.ID)
	}
	slices.SortStableFunc(items, f.Order)
	return items, undo, nil
}

// admit checks and signs an item, and writes it over its earlier version, if it has one.
func (f *Format[T]) admit(item *T, earlier *yamlfile.Node, by Signature) error {
	if err := f.Check(item); err != nil {
		return err
	}
	parts := f.Parts(item)
	*parts.Author = cmp.Or(*parts.Author, by.Author)
	*parts.Date = cmp.Or(*parts.Date, by.Date)
	node := yamlfile.Map()
	if earlier != nil {
		node = yamlfile.Clone(earlier)
	}
	f.Render(item, node)
	*parts.Written = Written{node: node}
	return nil
}
