package ui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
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
	cancel       context.CancelFunc
}

func (e *exporter) running() bool { return e.path != "" }

func (m *model) openExport() {
	name := m.export.failed
	if name == "" {
		name = m.review.Job.Name() + "-" + m.review.AsOf.Format(time.DateOnly) + defaultExtension
	}
	shown, terms := m.differences.Shown()
	all := len(m.review.Result.Differences)
	choices := []string{"everything", "current filter"}
	file := (&dialog.Field{Label: "File"}).With(name)
	include := (&dialog.Field{Label: "Include", Options: choices, Fixed: true}).With(choices[0])
	form := &dialog.Form{Title: "Export", Verb: "export", Fields: []*dialog.Field{file, include}}
	form.Changed = func(*dialog.Field) {
		what := words.Count(all, "difference") + ", open and explained."
		if include.Edited() {
			what = fmt.Sprintf("%s of %s: %s.", words.Number(shown.Len()), words.Count(all, "difference"), terms)
		}
		form.Preview = []draw.Line{
			draw.Text(theme.Plain, what),
			draw.Text(theme.Muted, "The ending sets the format: "+strings.Join(reports.Extensions(), " ")),
		}
	}
	form.Submit = func() error {
		path, err := exportPath(file.Value())
		if err != nil {
			return file.Blame(err)
		}
		var only *bitset.Set
		if include.Edited() {
			only = &shown
		}
		m.checkExport(form, path, only)
		return nil
	}
	form.Changed(include)
	m.Open(form)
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
func (m *model) checkExport(form *dialog.Form, path string, only *bitset.Set) {
	m.enqueue(task{run: func(r *review.Review) func() {
		_, err := os.Lstat(path)
		return func() {
			switch {
			case m.export.running():
				m.held = nil
				m.fail(fmt.Errorf("%s is still being written; export again when it is done", m.export.path))
			case err != nil:
				m.startExport(r, path, only)
			default:
				form.Reopen()
				m.Open(form)
				m.Open(&dialog.Confirm{
					Title: "Replace the file?",
					Text:  []draw.Line{draw.Text(theme.Plain, path+" exists already.")},
					Verb:  "replace",
					Yes: func() {
						form.Close()
						m.startExport(r, path, only)
					},
				})
			}
		}
	}})
}

func (m *model) startExport(r *review.Review, path string, only *bitset.Set) {
	ctx, cancel := context.WithCancel(m.ctx)
	m.export = exporter{path: path, cancel: cancel}
	m.Go(func() func() {
		defer cancel()
		m.writing.RLock()
		defer m.writing.RUnlock()
		var positions []int
		if only != nil {
			positions = only.Positions()
		}
		err := reports.Export(ctx, r, path, positions)
		abandoned := ctx.Err() != nil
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
