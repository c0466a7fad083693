package tableset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources"
)

// pick is a name or a glob that was given for sheets or tables.
type pick struct {
	text string
	glob bool
}

func (p pick) fits(name string) bool {
	if p.glob {
		return table.MatchName(p.text, name)
	}
	return squash(p.text) == squash(name)
}

func (p pick) withoutSchema() pick {
	p.text = p.text[strings.LastIndexByte(p.text, '.')+1:]
	return p
}

func (m *member) isPicked(p pick) bool {
	return len(m.Steps) > 0 && slices.ContainsFunc(m.names(), p.fits)
}

// parsePicks cuts texts at their commas, and finds the globs. The very name of a table is left as it is.
func parsePicks(texts []string, held holdings) (picks []pick) {
	isName := func(text string) bool {
		return slices.ContainsFunc(held, func(h *holding) bool {
			return slices.ContainsFunc(h.members, func(m *member) bool { return m.isPicked(pick{text: text}) })
		})
	}
	for _, text := range texts {
		pieces := strings.Split(text, ",")
		if len(pieces) > 1 && isName(text) {
			pieces = []string{text}
		}
		for _, piece := range pieces {
			if piece = strings.TrimSpace(piece); piece != "" {
				picks = append(picks, pick{text: piece, glob: table.IsGlob(piece) && !isName(piece)})
			}
		}
	}
	return picks
}

// selection is what the picks of all the sources ask for.
type selection struct {
	// given are the picks, and byName the same without their schemas.
	given, byName []pick
	// outside names the tables that are in other schemas than those that were picked.
	outside []string
	// names has the groups that were asked for by name, once it has been applied.
	names map[*group]bool
}

// selectionOf gives the sources their picks. A database keeps only the schemas that those name.
func selectionOf(held holdings) *selection {
	s := &selection{names: map[*group]bool{}}
	for _, h := range held {
		texts := h.ownNames()
		if texts == nil && h.shape != sources.Plain {
			texts = slices.Concat(h.options.Sheets(), h.options.Tables())
		}
		h.picks = parsePicks(texts, held)
	}
	var outside []*member
	for _, h := range held {
		h.addUnlisted(held)
		hasSchemas := false
		for _, p := range h.picks {
			if !slices.Contains(s.given, p) {
				s.given = append(s.given, p)
			}
			if h.namesSchema(p) {
				hasSchemas = true
				p = p.withoutSchema()
			}
			s.byName = append(s.byName, p)
		}
		h.members = slices.DeleteFunc(h.members, func(m *member) bool {
			isOutside := hasSchemas && !slices.ContainsFunc(h.picks, m.isPicked)
			if isOutside {
				outside = append(outside, m)
			}
			return isOutside
		})
	}
	// Two schemas of one database are each outside the other's source.
	for _, m := range outside {
		if !slices.ContainsFunc(s.given, m.isPicked) && !m.View {
			s.outside = append(s.outside, m.Schema+"."+m.leaf())
		}
	}
	return s
}

// namesSchema reports whether a pick is for tables of a database, and has their schema.
func (h *holding) namesSchema(p pick) bool {
	return h.shape == sources.Database && strings.Contains(p.text, ".") &&
		slices.ContainsFunc(h.members, func(m *member) bool {
			name := m.leaf()
			return !p.fits(name) && (p.fits(m.Schema+"."+name) || p.fits(m.Table))
		})
}

// addUnlisted adds the tables that are named with a schema which the database's URL does not select.
func (h *holding) addUnlisted(held holdings) {
	for _, p := range h.picks {
		fitsSome := func(other *holding) bool {
			return (other == h || other.shape != sources.Database) &&
				slices.ContainsFunc(other.members, func(m *member) bool { return m.isPicked(p) })
		}
		if h.shape == sources.Database && !p.glob && strings.Contains(p.text, ".") && !slices.ContainsFunc(held, fitsSome) {
			h.members = append(h.members, &member{Entry: sources.Unlisted(h.paths[0], p.text), of: h, flat: true})
		}
	}
}

// apply returns the groups that are to be compared. A pick that fits no table is an error.
func (s *selection) apply(groups []*group) (chosen map[*group]bool, err error) {
	chosen = map[*group]bool{}
	names := make([]string, len(groups))
	for i, g := range groups {
		names[i] = g.name
		chosen[g] = s.given == nil
	}
	for _, p := range s.given {
		fitting := p.among(groups)
		if fitting == nil {
			return nil, fmt.Errorf("there is no table or sheet %s; %s", words.Quote(p.text), words.Suggest(p.text, names))
		}
		for _, g := range fitting {
			chosen[g] = true
			// All of a schema is no more than a database that has only that one.
			s.names[g] = s.names[g] || p.withoutSchema().text != "*"
		}
	}
	// A table that only another source has is missing from the schema that was picked.
	for _, p := range s.byName {
		if slices.Contains(s.given, p) {
			continue
		}
		for _, g := range groups {
			chosen[g] = chosen[g] || p.fits(g.name)
		}
	}
	return chosen, nil
}

// among returns the groups that a pick means: those that it fits in the sources that it was given for,
// or else in any. The name of one means no other.
func (p pick) among(groups []*group) []*group {
	var fitting, own []*group
	for _, g := range groups {
		fits := func(m *member) bool { return p.fits(g.name) || m.isPicked(p) }
		if slices.ContainsFunc(g.members, fits) {
			fitting = append(fitting, g)
		}
		if slices.ContainsFunc(g.members, func(m *member) bool { return slices.Contains(m.of.picks, p) && fits(m) }) {
			own = append(own, g)
		}
	}
	if p.glob || own == nil {
		own = fitting
	}
	isNamed := func(g *group) bool { return !p.glob && table.SameName(g.name, p.text) }
	if at := slices.IndexFunc(own, isNamed); at >= 0 {
		return own[at : at+1]
	}
	return own
}
