package tableset

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/sources"
)

// holding is a source, and what it holds.
type holding struct {
	source  *job.Source
	paths   []string
	options sources.Options
	shelf   *sources.Shelf
	shape   sources.Shape
	// listing is nil until it has been listed, and members go with its entries.
	listing *sources.Listing
	members []*member
	picks   []pick
}

// holdings go with the sources of a job.
type holdings []*holding

// holdingsOf takes a first look at the sources, and lists none.
func holdingsOf(ctx context.Context, j *job.Job, asOf time.Time, shelf *sources.Shelf) (held holdings, err error) {
	for i := range j.Sources {
		h := &holding{source: &j.Sources[i], shelf: shelf}
		h.paths, h.options, err = j.Resolve(h.source, asOf)
		isEmpty := errors.Is(err, job.ErrEmptyFolder) && h.options.Folder != ""
		if err != nil && !isEmpty {
			return nil, err
		}
		h.options.Roots = j.Roots(h.source, asOf)
		h.options.Layout.Formulas = j.MayCompareFormulas()
		h.options.LeaveXML = h.source.Rules != nil && h.source.Rules.ReadXML()
		if len(h.source.Join) == 0 {
			h.shape = sources.ShapeOf(ctx, h.paths, h.options)
		}
		held = append(held, h)
	}
	return held, nil
}

// list lists those that have not been, side by side.
func (held holdings) list(ctx context.Context) error {
	return parallel.Each(len(held), func(i int) (err error) {
		h := held[i]
		if h.listing != nil {
			return nil
		}
		if h.listing, err = h.shelf.List(ctx, h.shape, h.paths, h.options); err == nil {
			h.shape = h.listing.Shape
		}
		return err
	})
}

func (held holdings) those(test func(*holding) bool) holdings {
	return slices.DeleteFunc(slices.Clone(held), func(h *holding) bool { return !test(h) })
}

// place is the source's folder, file or database, without secrets.
func (h *holding) place() string {
	switch {
	case h.options.Folder != "":
		return h.options.Folder
	case len(h.paths) == 0:
		return h.source.Name
	case len(h.paths) > 1 && len(h.options.Roots) > 0:
		return h.options.Roots[0]
	case sources.IsURL(h.paths[0]):
		return sqldb.Redact(h.paths[0])
	}
	return h.paths[0]
}

func (held holdings) places() []string {
	places := make([]string, len(held))
	for i, h := range held {
		places[i] = h.place()
	}
	return places
}

// isBook reports whether it is a workbook, or a zip that is read as its one file.
func (h *holding) isBook() bool {
	return h.shape == sources.Workbook || h.listing != nil && h.listing.Sole
}

// ownNames returns what the setting for its own kind of source was given.
func (h *holding) ownNames() []string {
	switch {
	case h.shape == sources.Database:
		return h.options.Tables()
	case h.isBook():
		return h.options.Sheets()
	}
	return nil
}

// isPinned reports whether it is one table by nature, or because a setting has the very name of one.
func (h *holding) isPinned() bool {
	names := h.ownNames()
	switch {
	case len(names) != 1:
		return h.shape == sources.Plain
	case !strings.Contains(names[0], ",") && !table.IsGlob(names[0]):
		return true
	}
	return h.listing != nil && slices.ContainsFunc(h.listing.Entries, func(e sources.Entry) bool {
		return e.Table == names[0] || table.SameName(e.Sheet+e.Table, names[0]) ||
			e.Table != "" && e.Steps[0].Name == names[0]
	})
}

// checkMember refuses a setting for zips where there is none.
func (held holdings) checkMember() error {
	given := held.those(func(h *holding) bool { return h.options.Member != "" })
	if len(given) == 0 || slices.ContainsFunc(given, func(h *holding) bool { return h.shape == sources.Plain }) {
		return nil
	}
	return fmt.Errorf("%s: member cannot apply, since this is no zip; choose among its tables with --table NAME",
		given[0].place())
}

// checkDistinct refuses two sources that have the very same tables, which would always match.
func (held holdings) checkDistinct(pairs []*job.Pair) error {
	for i, h := range held {
		for _, other := range held[:i] {
			if h.source.ReadsAlike(other.source) && shareAll(pairs, h.source.Name, other.source.Name) {
				return fmt.Errorf("%s: sources %s and %s are the same folder, file or database, so they would always match; "+
					"give two, or two tables with --sheet SOURCE=NAME or --table SOURCE=NAME",
					h.place(), words.Quote(other.source.Name), words.Quote(h.source.Name))
			}
		}
	}
	return nil
}

// shareAll reports whether two sources have tables in common, and each is in one place for both.
func shareAll(pairs []*job.Pair, a, b string) (shared bool) {
	for _, pair := range pairs {
		first, second := pair.Locations[a], pair.Locations[b]
		if first == nil || second == nil {
			continue
		}
		if shared = first.Same(second); !shared {
			break
		}
	}
	return shared
}
