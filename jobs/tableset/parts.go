package tableset

import (
	"context"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources"
)

// whole is a table of which some files may be the parts.
type whole struct {
	steps []sources.Step
	// inside is how many of a part's steps lead to the folder that has them all.
	inside int
}

func (w whole) key() string { return (&member{Entry: sources.Entry{Steps: w.steps}}).key(0) }

// wholes returns the tables that a file may be a part of, from the outside in:
// its source, each of its folders, and its own name without a number.
func (m *member) wholes() []whole {
	wholes := []whole{{steps: m.of.namesake().Steps}}
	for i, step := range m.Steps {
		if step.Kind == sources.FolderStep {
			wholes = append(wholes, whole{m.Steps[:i+1], i + 1})
			continue
		}
		if name, found := withoutNumber(sources.Stem(step.Name)); found {
			steps := slices.Concat(m.Steps[:i], []sources.Step{{Kind: sources.FileStep, Name: name}})
			wholes = append(wholes, whole{steps, i})
		}
		break
	}
	return wholes
}

// numbered has what comes before the number of a part. Four digits may be a year, unless they start with 0.
var numbered = words.Pattern(`^(.*?[^-_. \d])[-_. ]?(?:\d{1,3}|0\d+)$`)

func withoutNumber(name string) (rest string, found bool) {
	if !strings.ContainsAny(name, "0123456789") {
		return name, false
	}
	if parts := numbered().FindStringSubmatch(name); parts != nil {
		return parts[1], true
	}
	return name, false
}

// joinParts makes one table of files with one header that pair with nothing, where another
// source has a table that is called what they are together: orders_1 and orders_2, or orders/jan.
func (held holdings) joinParts(ctx context.Context) {
	for _, h := range held {
		if h.shape == sources.Folder || h.shape == sources.Zip {
			h.joinParts(ctx, held.those(func(other *holding) bool { return other != h }).keys())
		}
	}
	if !held.areSplitApart(ctx) {
		return
	}
	for _, h := range held {
		joined := h.join(whole{steps: namelessParts()}, h.tables())
		h.members = slices.DeleteFunc(h.members, func(m *member) bool { return m.NoTable == "" })
		h.members = append(h.members, joined)
	}
}

// namelessParts is what a table is called that is all of several folders.
func namelessParts() []sources.Step { return []sources.Step{{Kind: sources.FolderStep, Name: "parts"}} }

func (h *holding) joinParts(ctx context.Context, others map[string]bool) {
	own := holdings{h}.keys()
	isPaired := func(m *member) bool { return m.alias != "" || others[m.key(0)] || others[squash(m.leaf())] }
	if !slices.ContainsFunc(h.tables(), func(m *member) bool { return !isPaired(m) }) {
		return
	}
	var wanted []whole
	parts := map[string][]*member{}
	for _, m := range h.tables() {
		for _, w := range m.wholes() {
			key := w.key()
			if !others[key] || own[key] {
				continue
			}
			if parts[key] == nil {
				wanted = append(wanted, w)
			}
			parts[key] = append(parts[key], m)
		}
	}
	joined := map[*member]bool{}
	for _, w := range wanted {
		members := slices.Compact(parts[w.key()]) // a file may be called what its source is
		if slices.ContainsFunc(members, func(m *member) bool { return joined[m] || isPaired(m) }) {
			continue
		}
		isAlone := len(members) == 1 && len(members[0].Steps) == len(w.steps) // orders2 is no part of orders
		if isAlone || !h.shelf.HasOneHeader(ctx, listingOf(members), h.options) {
			continue
		}
		h.members = append(h.members, h.join(w, members))
		for _, part := range members {
			joined[part] = true
		}
	}
	h.members = slices.DeleteFunc(h.members, func(m *member) bool { return joined[m] })
}

func listingOf(members []*member) *sources.Listing {
	listing := &sources.Listing{}
	for _, m := range members {
		listing.Entries = append(listing.Entries, m.Entry)
	}
	return listing
}

// join returns the table that some members are the parts of.
func (h *holding) join(w whole, members []*member) *member {
	entry := listingOf(members).Joined(w.inside)
	entry.Steps = w.steps
	return &member{Entry: entry, of: h, parts: spellings(members, withDate|withExtension)}
}

// joinNotes tell which files were taken for the parts of a table, since their names do not.
func joinNotes(groups []*group) (notes []note.Note) {
	for _, g := range groups {
		for _, m := range g.members {
			if len(m.parts) > 0 {
				told := note.Inform("joined-files", "read %s as the table %s", words.QuoteAll(m.parts), words.Quote(g.name))
				notes = append(notes, told.At(m.of.place()))
			}
		}
	}
	return notes
}

// areSplitApart reports whether folders are each one table, cut up in its own way:
// all their files have one header, and no two sources have a name in common.
func (held holdings) areSplitApart(ctx context.Context) bool {
	owners := map[string]*holding{}
	for _, h := range held {
		if h.shape != sources.Folder && h.shape != sources.Zip || h.picks != nil {
			return false
		}
		for _, m := range h.tables() {
			leaf := squash(m.leaf())
			if owner := owners[leaf]; m.alias != "" || owner != nil && owner != h {
				return false
			}
			owners[leaf] = h
		}
	}
	if !slices.ContainsFunc(held, func(h *holding) bool { return len(h.tables()) > 1 }) {
		return false
	}
	var first []string
	for _, h := range held {
		if !h.shelf.HasOneHeader(ctx, listingOf(h.tables()), h.options) {
			return false
		}
		columns := h.shelf.Columns(ctx, &h.tables()[0].Location, h.options)
		if first == nil {
			first = columns
		}
		if len(columns) == 0 || !slices.Equal(columns, first) {
			return false
		}
	}
	return true
}

// seriesNotes tells how to read numbered files as one table, if that is all there is and some source lacks one.
func seriesNotes(groups []*group, n int) []note.Note {
	series, _ := withoutNumber(groups[0].name)
	isApart := func(g *group) bool {
		name, found := withoutNumber(g.name)
		return !found || name != series || slices.ContainsFunc(g.members, func(m *member) bool { return m.flat })
	}
	isLacking := func(g *group) bool { return len(g.members) < n }
	if len(groups) < 2 || !slices.ContainsFunc(groups, isLacking) || slices.ContainsFunc(groups, isApart) {
		return nil
	}
	const text = "each numbered file was taken for a table; if they are the parts of one, " +
		"give a glob in quotes, as in 'FOLDER/*', or --member '*' for a zip"
	return []note.Note{note.Inform("numbered-files", text)}
}
