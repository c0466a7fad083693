package tableset

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/sources"
)

// areMany decides whether the sources are compared table by table, or as one table each.
// It lists no more than it must. saved is set for a job that has a file.
func (held holdings) areMany(ctx context.Context, saved bool) (bool, error) {
	open := held.those(func(h *holding) bool { return !h.isPinned() })
	if len(held) == 2 && len(open) == 1 && slices.ContainsFunc(held, (*holding).isAbsent) {
		return open[0].holdsSeveral(ctx)
	}
	if len(held) < 2 || len(open) == 0 {
		return false, nil
	}
	var named []string
	for _, h := range held {
		named = append(named, h.ownNames()...)
	}
	if len(open) == 1 && open[0].isBook() && (named == nil || saved && open[0].ownNames() == nil) {
		return false, nil
	}
	if err := open.list(ctx); err != nil {
		if slices.ContainsFunc(open, func(h *holding) bool { return h.shape >= sources.Folder }) {
			return false, err
		}
		return false, ctx.Err() // reading the file says what is wrong, and which setting may mend it
	}
	open.gather()
	var books, folders holdings
	for _, h := range open {
		switch {
		case h.isPinned():
		case h.shape == sources.Database, h.ownNames() != nil:
			return true, nil
		case h.isBook() && !saved && h.hasLaterSheet(named):
			return true, nil
		case h.isBook():
			books = append(books, h)
		case h.namesOwnTable():
			return true, nil
		case !h.listing.InParts():
			folders = append(folders, h)
		}
	}
	switch {
	case len(folders) > 1:
		return true, nil
	case len(folders) == 1:
		return !folders[0].standsForOne(ctx, books), nil
	}
	return books.areManyBooks(saved, len(books) < len(held)), nil
}

// hasLaterSheet reports whether a workbook has a sheet of one of some names, and would stand for another.
func (h *holding) hasLaterSheet(names []string) bool {
	sheets := h.listing.Entries
	first := slices.IndexFunc(sheets, func(e sources.Entry) bool { return !e.Hidden })
	named := slices.IndexFunc(sheets, func(e sources.Entry) bool {
		return slices.ContainsFunc(names, func(name string) bool { return squash(name) == squash(e.Sheet) })
	})
	return named >= 0 && named != first
}

// namesOwnTable reports whether the names for sheets or tables, which may be meant for another source, fit one of its.
func (h *holding) namesOwnTable() bool {
	for _, p := range parsePicks(slices.Concat(h.options.Sheets(), h.options.Tables()), holdings{h}) {
		fits := func(name string) bool { return p.fits(name) || p.withoutSchema().fits(name) }
		if slices.ContainsFunc(h.members, func(m *member) bool { return len(m.Steps) > 0 && fits(m.spell(0)) }) {
			return true
		}
	}
	return false
}

// standsForOne reports whether a folder or a zip is one table, where the others are some workbooks and plain tables.
func (h *holding) standsForOne(ctx context.Context, books holdings) bool {
	keys := holdings{h}.keys()
	for _, book := range books {
		tables := book.tables()
		if len(tables) != 1 || keys[tables[0].key(0)] || keys[book.namesake().key(0)] {
			return false
		}
	}
	return h.shelf.HasOneHeader(ctx, h.listing, h.options)
}

// areManyBooks is areMany for workbooks, and zips with one file, perhaps against plain tables.
func (held holdings) areManyBooks(saved, againstPlain bool) bool {
	several := held.those(func(h *holding) bool { return h.shownSheets() > 1 })
	isHidden := func(h *holding) bool { return h.shape == sources.Workbook && h.shownSheets() == 0 }
	switch {
	case len(several) > 1:
		return true
	case againstPlain:
		return false
	case slices.ContainsFunc(held, func(h *holding) bool { return isHidden(h) || h.options.Table != "" }):
		return true
	case saved:
		return false // It has always been one comparison, and its suppressions and history are those of one.
	}
	for _, h := range held {
		tables := h.tables()
		others := held.those(func(other *holding) bool { return other != h })
		if len(tables) == 1 && !others.keys()[tables[0].key(0)] {
			return false
		}
	}
	return slices.ContainsFunc(held, func(h *holding) bool { return len(h.members) > 1 })
}

// shownSheets counts the filled sheets that are not hidden.
func (h *holding) shownSheets() (n int) {
	for _, m := range h.members {
		if m.Sheet != "" && !m.Hidden {
			n++
		}
	}
	return n
}
