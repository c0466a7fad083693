package tableset

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/sources/input"
)

// member is a table of one source, on its way to a pair. Its steps are those that make its name.
type member struct {
	sources.Entry
	of *holding
	// alias, if set, takes the place of its own name.
	alias string
	// flat is set if its source has no folders to put it in.
	flat bool
	// dated is set if a date in its name is part of that.
	dated bool
	// parts names the files that were joined to make it, since it would not have paired otherwise.
	parts []string
}

func (h *holding) tables() []*member {
	return slices.DeleteFunc(slices.Clone(h.members), func(m *member) bool { return m.NoTable != "" })
}

// keys has those of all their members.
func (held holdings) keys() map[string]bool {
	keys := map[string]bool{}
	for _, h := range held {
		for _, m := range h.members {
			keys[m.key(0)] = true
		}
	}
	return keys
}

// gather gives the sources their members, without the steps that say nothing.
func (held holdings) gather() {
	for _, h := range held {
		h.members = nil
		for _, e := range h.listing.Entries {
			flat := len(e.Steps) == 0 || len(e.Steps) == 1 && e.Sheet+e.Table != ""
			h.members = append(h.members, &member{Entry: e, of: h, flat: flat})
		}
	}
	for _, h := range held {
		for h.shape == sources.Zip && held.isWrapping(h) {
			for _, m := range h.members {
				m.Steps = m.Steps[1:]
			}
		}
	}
	held.collapse()
}

// isWrapping reports whether all of a zip is in one folder, as when a folder was zipped, and no folder has its like.
func (held holdings) isWrapping(zip *holding) bool {
	if len(zip.members) == 0 || len(zip.members[0].Steps) == 0 {
		return false
	}
	top := zip.members[0].Steps[0]
	isInside := func(m *member) bool { return len(m.Steps) > 1 && m.Steps[0] == top }
	if top.Kind != sources.FolderStep || slices.ContainsFunc(zip.members, func(m *member) bool { return !isInside(m) }) {
		return false
	}
	return !slices.ContainsFunc(held, func(h *holding) bool {
		return h.shape == sources.Folder && slices.ContainsFunc(h.members, isInside)
	})
}

// collapse names a table after its workbook or zip, if that has no other in any source.
func (held holdings) collapse() {
	// eachFile calls visit with each file that a table is inside of, until it returns false.
	eachFile := func(m *member, visit func(file *member) bool) {
		for i := 0; i < len(m.Steps)-1 && m.NoTable == ""; i++ {
			file := &member{Entry: sources.Entry{Steps: m.Steps[:i+1]}}
			if m.Steps[i].Kind == sources.FileStep && !visit(file) {
				return
			}
		}
	}
	hasSeveral := map[string]bool{}
	for _, h := range held {
		seen := map[string]bool{}
		for _, m := range h.members {
			eachFile(m, func(file *member) bool {
				exact := file.key(pastDetails - 1)
				if seen[exact] || m.Table != "" {
					hasSeveral[file.key(0)] = true
				}
				seen[exact] = true
				return true
			})
		}
	}
	for _, h := range held {
		for _, m := range h.members {
			eachFile(m, func(file *member) bool {
				if hasSeveral[file.key(0)] {
					return true
				}
				m.Steps = file.Steps
				return false
			})
		}
	}
}

// namesake returns a member that is called what the source's file or folder is.
func (h *holding) namesake() *member {
	name := "standard input"
	if place := h.place(); place != input.Stdin {
		absolute, _ := filepath.Abs(place)
		name = filepath.Base(absolute)
	}
	if inside := h.options.Member; inside != "" && !table.IsGlob(inside) && strings.EqualFold(path.Ext(name), ".zip") {
		name = path.Base(inside)
	}
	return &member{Entry: sources.Entry{Steps: []sources.Step{{Kind: sources.FileStep, Name: name}}}}
}

// nameSingles names the tables that stand for their whole source: a plain one, the parts
// that lie at the top of a folder, and the only table of a workbook or a zip.
func (held holdings) nameSingles() {
	isNameless := func(m *member) bool { return len(m.Steps) == 0 && m.Parts }
	inParts := held.those(func(h *holding) bool { return slices.ContainsFunc(h.members, isNameless) })
	for _, h := range held {
		for _, m := range h.members {
			switch {
			case len(m.Steps) > 0:
			case m.Parts && len(inParts) > 1:
				m.Steps = namelessParts()
			default:
				m.Steps = h.namesake().Steps
			}
		}
	}
	for _, h := range held.those((*holding).isBook) {
		tables := h.tables()
		others := held.those(func(other *holding) bool { return other != h })
		if len(tables) != 1 || len(others.those((*holding).isBook)) > 0 {
			continue
		}
		// Sheet1 says less than orders.xlsx does.
		if keys := others.keys(); !keys[tables[0].key(0)] && (h.shape == sources.Workbook || keys[h.namesake().key(0)]) {
			tables[0].Steps = h.namesake().Steps
		}
	}
}

// names returns all that a user may call it by, with the plainest first.
func (m *member) names() []string {
	own := *m
	own.alias = ""
	last := m.Steps[len(m.Steps)-1]
	names := []string{
		own.spell(0), own.spell(withSchema), own.spell(withDate), own.spell(withExtension), own.spell(pastDetails - 1),
		spellStep(last, 0), last.Name, m.alias,
	}
	// A plain source has only what was asked of all.
	if m.of.shape != sources.Plain {
		names = append(names, m.Sheet, m.Table)
	}
	if m.Schema != "" {
		names = append(names, m.Schema+"."+last.Name)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// rename gives the tables the names that the job has for them.
func (held holdings) rename(j *job.Job, asOf time.Time) (notes []note.Note, err error) {
	for _, h := range held {
		renames, err := j.NamesIn(h.source.Name, asOf)
		if err != nil {
			return nil, err
		}
		if len(renames) == 0 {
			continue
		}
		byName := h.byName()
		taken := map[string]bool{}
		for _, name := range slices.Sorted(maps.Keys(renames)) {
			taken[squash(name)] = true
			m := byName[renames[name]]
			if m == nil {
				m = byName[squash(renames[name])]
			}
			if m != nil {
				m.alias = name
				continue
			}
			const format = "the job has %s as %s in source %s, which has no such table"
			absent := note.Warn("renamed-table-absent", format,
				words.Quote(name), words.Quote(renames[name]), words.Quote(h.source.Name))
			notes = append(notes, absent.About(h.source.Name))
		}
		// Another table that has the name is not the one that is meant.
		for _, m := range h.members {
			if m.alias == "" && taken[m.key(0)] {
				m.alias = m.spell(0) + " (" + h.source.Name + ")"
			}
		}
	}
	return notes, nil
}

// byName has the members by their names, as they are and squashed. A plainer name outranks another's.
func (h *holding) byName() map[string]*member {
	byName := map[string]*member{}
	add := func(m *member, names ...string) {
		for _, name := range names {
			if byName[name] == nil {
				byName[name] = m
			}
		}
	}
	for _, m := range h.members {
		add(m, m.spell(withSchema))
	}
	for _, m := range h.members {
		add(m, m.names()...)
	}
	for _, m := range h.members {
		for _, name := range m.names() {
			add(m, squash(name))
		}
	}
	return byName
}

// isNameless reports whether it stands for one table, whose name was not chosen to pair it.
func (h *holding) isNameless() bool {
	return h.shape == sources.Plain || h.listing.InParts() || h.isBook() && len(h.tables()) == 1
}

// addBlank adds the sheets with nothing on them that another source has a table for.
func (held holdings) addBlank() {
	keys := held.keys()
	for _, h := range held {
		own := holdings{h}.keys()
		for _, e := range h.listing.Blank {
			if m := (&member{Entry: e, of: h, flat: true}); keys[m.key(0)] && !own[m.key(0)] {
				h.members = append(h.members, m)
			}
		}
	}
}

// tieSingles pairs tables whatever their names, if each source is one, or was told which one is meant.
func (held holdings) tieSingles() {
	var tied []*member
	var names []string
	alike := true
	// A database of one table needs no name for it, against sources that are one table by nature.
	needsNoName := len(held.those(func(h *holding) bool { return !h.isNameless() })) == 1 &&
		len(held.those((*holding).isBook)) < 2
	for _, h := range held {
		tables := h.tables()
		switch {
		case h.shape == sources.Plain || h.listing.InParts(), needsNoName && h.picks == nil && h.isNameless():
			alike = false
		case needsNoName && h.picks == nil:
			names = append(names, spellings(tables, 0)...)
		default:
			alike = alike && slices.Equal(h.picks, held[0].picks)
			tables = slices.DeleteFunc(tables, func(m *member) bool { return !slices.ContainsFunc(h.picks, m.isPicked) })
			names = append(names, spellings(tables, 0)...)
		}
		if len(tables) != 1 || tables[0].alias != "" {
			return
		}
		tied = append(tied, tables[0])
	}
	if alike {
		return
	}
	if names == nil {
		names = spellings(tied, 0)
	}
	name := slices.MinFunc(names, plainer)
	for _, m := range tied {
		for _, other := range m.of.members {
			if other != m && other.key(0) == squash(name) {
				other.alias = other.spell(withExtension) + " (" + m.of.source.Name + ")"
			}
		}
		m.alias = name
	}
}

func spellings(members []*member, d detail) []string {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.spell(d)
	}
	return names
}

// leaf is its name without folders, or what may be a schema in a file's name.
func (m *member) leaf() string {
	if m.alias != "" {
		return m.alias
	}
	last := m.Steps[len(m.Steps)-1]
	name := spellStep(last, 0)
	if last.Kind == sources.FileStep {
		name = name[strings.LastIndexByte(name, '.')+1:]
	}
	return name
}
