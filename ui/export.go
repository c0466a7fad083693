package ui

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/reports"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/theme"
)

const defaultExtension = ".xlsx"

// exporter writes one report at a time, while the analyst goes on working.
type exporter struct {
	// path is that of the report being written, and failed that of the last one if it was not.
	path, failed string
	work         *loading
}

func (e *exporter) running() bool { return e.path != "" }

// extent is one choice of what to export.
type extent struct {
	name, about string
	// table names the one of many that it is within, if any.
	table string
	// only, if set, has the positions of the differences.
	only *bitset.Set
	// statement is set for the reconciliation statement.
	statement bool
	// verdict is set for the report on one, which is for an outside party.
	verdict string
	// full asks for the full listing.
	full bool
}

// The choices for a PDF.
const forSigning, fullListing = "for signing: at most 20 pages", "full listing"

// extents returns what can be exported from where the analyst is, the likeliest first.
func (m *model) extents() []extent {
	everything := func(s *tableset.Set, name string) extent {
		f := s.Figures()
		about := words.Count(f.Open+f.Explained, "difference")
		if s.One() == nil {
			about += " in " + words.Count(len(s.Tables), "table")
		}
		return extent{name: name, about: about + ", open and explained."}
	}
	if m.review == nil {
		return []extent{everything(m.set, "all tables")}
	}
	shown, terms := m.differences.Shown()
	all := words.Count(len(m.review.Result.Differences), "difference")
	about := fmt.Sprintf("%s of %s: %s.", words.Number(shown.Len()), all, terms)
	filtered := extent{name: "current filter", about: about, table: m.table, only: &shown}
	if m.table == "" {
		return []extent{everything(m.set, "everything"), filtered}
	}
	own := everything(tableset.Of(m.review), "this table")
	own.table = m.table
	return []extent{own, filtered, everything(m.set, "all tables")}
}

// reportName returns the file that an export is offered as.
func (m *model) reportName(of extent) string {
	if m.export.failed != "" {
		return m.export.failed
	}
	apart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }
	parts := slices.Concat([]string{m.set.Job.Name()}, strings.FieldsFunc(of.table+" "+strings.ToLower(of.verdict), apart))
	if of.statement {
		parts = append(parts, "statement")
	}
	return strings.Join(parts, "-") + "-" + m.set.AsOf.Format(time.DateOnly) + defaultExtension
}

func (m *model) openExport() {
	extents := m.extents()
	if m.hasStatement() {
		extents = append(extents, m.statementExtent())
	}
	m.openExportOf(append(extents, m.outsideExtents()...))
}

// outsideExtents has one for each verdict in use that could be another party's, over all the tables.
func (m *model) outsideExtents() (extents []extent) {
	counts := m.set.Figures().Verdicts
	for _, verdict := range slices.Sorted(maps.Keys(counts)) {
		if reports.ForOutside(verdict) {
			about := words.Count(counts[verdict], "difference") + " for an outside party, without our summary or notes."
			extents = append(extents, extent{name: verdict + " alone", about: about, verdict: verdict})
		}
	}
	return extents
}

func (m *model) openExportOf(extents []extent) {
	var choices []string
	for _, e := range extents {
		choices = append(choices, e.name)
	}
	offered := m.reportName(extents[0])
	file := (&dialog.Field{Label: "File"}).With(offered)
	include := (&dialog.Field{Label: "Include", Options: choices, Fixed: true, Hidden: len(choices) == 1}).With(choices[0])
	pages := (&dialog.Field{Label: "PDF", Options: []string{forSigning, fullListing}, Fixed: true}).With(forSigning)
	chosen := func() extent {
		e := extents[slices.Index(choices, include.Value())]
		e.full = !pages.Hidden && pages.Value() == fullListing
		return e
	}
	form := &dialog.Form{Title: "Export", Verb: "export", Fields: []*dialog.Field{file, include, pages}}
	form.Changed = func(field *dialog.Field) {
		if name := m.reportName(chosen()); field == include && name != offered && file.Value() == offered {
			offered = name
			file.With(name)
		}
		format, _ := reports.FormatOfPath(file.Value())
		pages.Hidden = format != output.PDF
		form.Preview = []draw.Line{
			draw.Text(theme.Plain, chosen().about),
			draw.Text(theme.Muted, "The ending sets the format: "+strings.Join(reports.Extensions(), " ")),
		}
	}
	form.Submit = func() error {
		path, err := exportPath(file.Value())
		if err != nil {
			return file.Blame(err)
		}
		m.checkExport(form, path, chosen())
		return nil
	}
	form.Changed(include)
	m.Open(form)
}

// write exports the extent of a set.
func (e extent) write(ctx context.Context, s *tableset.Set, path string, progress *table.Progress) error {
	if e.table != "" {
		s = tableset.Of(s.Named(e.table).Review)
	}
	d, err := e.document(ctx, s)
	if err != nil {
		return err
	}
	d.Full = e.full
	return reports.Export(ctx, s.Job, path, d, progress)
}

func (e extent) document(ctx context.Context, s *tableset.Set) (*reports.Document, error) {
	switch {
	case e.statement:
		return reports.Statement(s)
	case e.only != nil:
		return reports.OfReview(s.One(), e.only.Positions()), nil
	case e.verdict != "":
		return reports.OfSet(ctx, s, job.Layout{Verdicts: []string{e.verdict}})
	}
	return reports.OfSet(ctx, s, job.Layout{})
}

// exportPath completes a typed path as a shell and an analyst would expect.
func exportPath(path string) (string, error) {
	if path == "" {
		return "", errors.New("give the report a file name")
	}
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		path = filepath.Join(home, rest)
	}
	if filepath.Ext(path) == "" {
		path += defaultExtension
	}
	_, err := reports.FormatOfPath(path)
	return path, err
}

// checkExport starts an export once the edits before it are made, and asks first if the file exists.
func (m *model) checkExport(form *dialog.Form, path string, what extent) {
	m.enqueue(task{run: func(s *tableset.Set) func() {
		_, err := os.Lstat(path)
		return func() {
			switch {
			case m.export.running():
				m.held = nil
				m.fail(fmt.Errorf("%s is still being written; export again when it is done", m.export.path))
			case err != nil:
				m.startExport(s, path, what)
			default:
				form.Reopen()
				m.Open(form)
				m.Open(&dialog.Confirm{
					Title: "Replace the file?",
					Text:  []draw.Line{draw.Text(theme.Plain, path+" exists already.")},
					Verb:  "replace",
					Yes: func() {
						form.Close()
						m.startExport(s, path, what)
					},
				})
			}
		}
	}})
}

func (m *model) startExport(s *tableset.Set, path string, what extent) {
	l := newLoading(m.ctx, "Writing "+path)
	m.export = exporter{path: path, work: l}
	defer m.tick(l)
	m.Go(func() func() {
		defer l.cancel()
		m.writing.RLock()
		defer m.writing.RUnlock()
		err := what.write(l.ctx, s, path, l.progress)
		abandoned := l.ctx.Err() != nil
		return func() {
			m.export = exporter{}
			switch {
			case err == nil:
				m.Say("Exported " + path + ".")
				m.status.log = append(m.status.log, "exported "+path)
			case !abandoned:
				m.export.failed = path
				m.fail(fmt.Errorf("not exported: %w", err))
			}
		}
	})
}
