package compare

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
)

// This file is the form in which histories hold a result. Its names, its numbers
// and the order of its fields are frozen: a new field goes last, and is left out
// when it is empty. The types that a run works with can then change freely.

// Annex is what is stored with a result, and does not come from comparing alone.
type Annex struct {
	// Notes take the place of the result's own.
	Notes []note.Note
	// Hashes go with the sources and their origins, if they were asked for: the
	// SHA-256 of each file, or "" for a database.
	Hashes [][]string
}

// storedHead is all of a result but its records, which follow it.
type storedHead struct {
	Result   storedResult
	Folded   []string
	Readings [][]table.Reading
	Views    []storedView
	// Formats are the codes of the number formats in the records.
	Formats              []string
	Records, Differences int
	// Bytes is the size of the records' rows.
	Bytes int64
	// NoteFields go with the result's notes, which are whole sentences.
	NoteFields []storedNote `json:",omitempty"`
	// Duplicates are the positions of the differences that are.
	Duplicates []int `json:",omitempty"`
	// Formulas are those that some of the Formats carry, by their place.
	Formulas map[table.Format]string `json:",omitempty"`
	Matching *storedMatching         `json:",omitempty"`
}

type storedResult struct {
	Sources             []storedSource
	Columns             []storedColumn
	Key                 []int
	KeyFound, WholeRows bool
	KeyDeclared         bool `json:",omitempty"`
	Pushdown            *storedPushdown
	Rows                storedRowCounts
	Cells               storedCellCounts
	Notes               []string
	// Differences are those that belong to no record.
	Differences []storedDifference
	Records     *struct{} // always null
	IDScope     string    `json:",omitempty"`
}

type storedSource struct {
	Name                          string
	Origins                       []table.Origin
	Rows, Only, Missing, Rejected int
	Steps                         []storedStep
	SHA256                        []string
	Zone                          table.Zone `json:",omitempty"`
	Carried                       int        `json:",omitempty"`
}

type storedStep struct {
	Name, File                        string
	Line, In, Out, Filtered, Rejected int
}

type storedColumn struct {
	Name      string
	Role      int
	In        uint32
	Tolerance *table.Tolerance
	Cells     storedCellCounts
	Totals    []table.Value
	NotAdded  []int  `json:",omitempty"`
	Group     string `json:",omitempty"`
	Aligns    bool   `json:",omitempty"`
	Item      bool   `json:",omitempty"`
}

type storedPushdown struct {
	Engine      string
	RowsFetched int
}

type storedRowCounts struct {
	Paired, Different int
}

type storedCellCounts struct {
	Compared, Different, Uncompared, Respelled, Tolerated int
}

type storedDifference struct {
	Record       *struct{} // always null
	Column, Kind int
	In, Outliers uint32
	Aside        *storedAside `json:",omitempty"`
}

type storedAside struct {
	Name    string
	Texts   []string
	Origins []table.Origin
	Lines   []int
	Missing uint32
}

type storedView struct {
	Source    int
	Origin    table.Origin
	Separator string
	Fields    []int
	// Rejected names the fields of rejected rows.
	Rejected []string
	Carried  string `json:",omitempty"`
}

type storedNote struct {
	Severity, Source, Place, Cause string
}

// A kind or a role is stored as its place in these lists.
var (
	storedKinds = []Kind{
		KindValue,
		KindType,
		KindFormat,
		KindSpelling,
		KindRow,
		KindColumn,
		KindRejected,
		KindOutside,
		KindCheck,
		KindTable,
		KindFormula,
		KindLayout,
	}
	storedRoles = []Role{Compared, KeyPart, Ignored, Matched}
)

func storedKind(kind Kind) int { return slices.Index(storedKinds, kind) }

// storeHead returns the head of a result, but for what its records tell.
func storeHead(r *Result, annex Annex) *storedHead {
	h := &storedHead{Readings: r.readings, Records: len(r.Records), Differences: len(r.Differences)}
	h.Result = storedResult{
		Key:         r.Key,
		KeyFound:    r.KeyFound,
		KeyDeclared: r.KeyDeclared,
		IDScope:     r.idScope,
		WholeRows:   r.WholeRows,
		Pushdown:    (*storedPushdown)(r.Pushdown),
		Rows:        storedRowCounts(r.Rows),
		Cells:       storedCellCounts(r.Cells),
		Notes:       note.Texts(annex.Notes),
		Differences: []storedDifference{},
	}
	for s, source := range r.Sources {
		stored := storeSource(source)
		if annex.Hashes != nil {
			stored.SHA256 = annex.Hashes[s]
		}
		h.Result.Sources = append(h.Result.Sources, stored)
	}
	for _, column := range r.Columns {
		h.Folded = append(h.Folded, column.folded)
		h.Result.Columns = append(h.Result.Columns, storedColumn{
			Name:      column.Name,
			Role:      slices.Index(storedRoles, column.Role),
			In:        uint32(column.In),
			Tolerance: column.Tolerance,
			Cells:     storedCellCounts(column.Cells),
			Totals:    column.Totals,
			NotAdded:  column.NotAdded,
			Group:     column.Group,
			Aligns:    column.Aligns,
			Item:      column.Item,
		})
	}
	for _, d := range r.Differences {
		if d.Record != nil {
			break
		}
		stored := storedDifference{Column: d.Column, Kind: storedKind(d.Kind), In: uint32(d.In), Outliers: uint32(d.Outliers)}
		stored.Aside = storeAside(r.Aside(&d))
		h.Result.Differences = append(h.Result.Differences, stored)
	}
	for i := range r.Differences {
		if r.Differences[i].Duplicate {
			h.Duplicates = append(h.Duplicates, i)
		}
	}
	for _, n := range annex.Notes {
		h.NoteFields = append(h.NoteFields, storedNote{string(n.Severity), n.Source, n.Place, string(n.Cause)})
	}
	return h
}

func storeSource(s SourceSummary) storedSource {
	stored := storedSource{
		Name:     s.Name,
		Origins:  s.Origins,
		Zone:     s.Zone,
		Rows:     s.Rows,
		Only:     s.Only,
		Missing:  s.Missing,
		Rejected: s.Rejected,
		Carried:  s.Carried,
	}
	for _, step := range s.Steps {
		stored.Steps = append(stored.Steps, storedStep(step))
	}
	return stored
}

func storeAside(aside *Aside) *storedAside {
	if aside == nil {
		return nil
	}
	stored := &storedAside{Name: aside.Name, Texts: aside.Texts, Missing: uint32(aside.Missing)}
	for _, place := range aside.Places {
		stored.Origins = append(stored.Origins, place.Origin)
		stored.Lines = append(stored.Lines, place.Line)
	}
	return stored
}

func (s *storedAside) aside() Aside {
	aside := Aside{Name: s.Name, Texts: s.Texts, Missing: SourceSet(s.Missing)}
	for i, origin := range s.Origins {
		aside.Places = append(aside.Places, table.Place{Origin: origin, Line: s.Lines[i]})
	}
	return aside
}

// result returns the result without its records and their views.
func (h *storedHead) result() *Result {
	r := &Result{
		Key:         h.Result.Key,
		KeyFound:    h.Result.KeyFound,
		KeyDeclared: h.Result.KeyDeclared,
		idScope:     h.Result.IDScope,
		WholeRows:   h.Result.WholeRows,
		Pushdown:    (*Pushdown)(h.Result.Pushdown),
		Rows:        RowCounts(h.Result.Rows),
		Cells:       CellCounts(h.Result.Cells),
		readings:    h.Readings,
	}
	for _, source := range h.Result.Sources {
		r.Sources = append(r.Sources, source.summary())
	}
	for c, column := range h.Result.Columns {
		r.Columns = append(r.Columns, Column{
			Name:      column.Name,
			Role:      storedRoles[column.Role],
			In:        SourceSet(column.In),
			Tolerance: column.Tolerance,
			Cells:     CellCounts(column.Cells),
			Totals:    column.Totals,
			NotAdded:  column.NotAdded,
			Group:     column.Group,
			Aligns:    column.Aligns,
			Item:      column.Item,
			folded:    h.Folded[c],
		})
	}
	for _, d := range h.Result.Differences {
		if d.Aside != nil {
			r.addAside(storedKinds[d.Kind], SourceSet(d.In), d.Aside.aside())
			continue
		}
		r.Differences = append(r.Differences, Difference{
			Column:   d.Column,
			Kind:     storedKinds[d.Kind],
			In:       SourceSet(d.In),
			Outliers: SourceSet(d.Outliers),
		})
	}
	r.orderByName()
	return r
}

func (s storedSource) summary() SourceSummary {
	summary := SourceSummary{
		Zone:     s.Zone,
		Name:     s.Name,
		Origins:  s.Origins,
		Rows:     s.Rows,
		Only:     s.Only,
		Missing:  s.Missing,
		Rejected: s.Rejected,
		Carried:  s.Carried,
	}
	for _, step := range s.Steps {
		summary.Steps = append(summary.Steps, Step(step))
	}
	return summary
}

func (h *storedHead) annex() Annex {
	var annex Annex
	for _, source := range h.Result.Sources {
		if source.SHA256 != nil {
			annex.Hashes = append(annex.Hashes, source.SHA256)
		}
	}
	for i, text := range h.Result.Notes {
		if h.NoteFields == nil {
			annex.Notes = append(annex.Notes, h.bareNote(text))
			continue
		}
		fields := h.NoteFields[i]
		annex.Notes = append(annex.Notes, note.Note{
			Severity: note.Severity(fields.Severity),
			Source:   fields.Source,
			Place:    fields.Place,
			Cause:    note.Cause(fields.Cause),
			Text:     strings.TrimPrefix(text, fields.Place+": "),
		})
	}
	return annex
}

// bareNote reads a note that was stored without its fields. One that starts with
// the file of a source is about that source.
func (h *storedHead) bareNote(text string) note.Note {
	n := note.Note{Severity: note.Warning, Text: text}
	for _, source := range h.Result.Sources {
		for _, origin := range source.Origins {
			for _, place := range []string{origin.String(), origin.File} {
				if rest, found := strings.CutPrefix(text, place+": "); found {
					n.Source, n.Place, n.Text = source.Name, place, rest
					return n
				}
			}
		}
	}
	return n
}
