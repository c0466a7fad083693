package reports

import (
	"bufio"
	"context"
	"io"
	"slices"

	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/guard"
	"github.com/tieout-dev/tieout/jobs/job"
)

// Format is a kind of file. Package output has a constant for each.
type Format = output.Format

// Formats are those that any document can be written in.
var Formats = output.Formats{
	output.XLSX, output.HTML, output.PDF, output.CSV, output.JSON, output.XML,
	output.Markdown, output.Text, output.JUnit, output.TSV, output.JSONLines, output.Parquet,
}

// Extensions returns the usual extension of each format, with its dot.
func Extensions() []string { return Formats.Extensions() }

// FormatOfPath returns the format that a file's extension stands for.
func FormatOfPath(path string) (Format, error) { return Formats.OfPath(path) }

// Export writes a document about a job, in the format of the path's extension.
func Export(ctx context.Context, j *job.Job, path string, d *Document, progress *table.Progress) error {
	format, err := FormatOfPath(path)
	if err != nil {
		return err
	}
	if err := guard.File(ctx, j, path); err != nil {
		return err
	}
	return writeFile(ctx, path, format, d, progress)
}

// writeFile writes a document whole or not at all.
func writeFile(ctx context.Context, path string, format Format, d *Document, progress *table.Progress) error {
	return atomicfile.Write(path, func(w io.Writer) error { return Write(ctx, progress.Counting(w), format, d) })
}

// ForPeople reports whether a format has the summary, with its control totals and hashes.
func ForPeople(format Format) bool {
	return slices.Contains(output.Formats{output.XLSX, output.HTML, output.PDF, output.Markdown, output.Text}, format)
}

// Write renders a document.
func Write(ctx context.Context, w io.Writer, format Format, d *Document) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if complete := d.complete; complete != nil && ForPeople(format) {
		d.complete = nil
		if err := complete(ctx); err != nil {
			return err
		}
	}
	return output.Buffered(w, func(w *bufio.Writer) error {
		switch format {
		case output.Text:
			return writeText(ctx, w, d)
		case output.XLSX:
			return writeXLSX(ctx, w, d)
		case output.HTML:
			return writeHTML(ctx, w, d)
		case output.PDF:
			return writePDF(ctx, w, d)
		case output.Markdown:
			return writeMarkdown(ctx, w, d)
		case output.JUnit:
			return writeJUnit(ctx, w, d)
		case output.XML:
			return output.WriteXML(ctx, w, d.Data, d.Totals)
		case output.JSON:
			if d.writeJSON != nil {
				return d.writeJSON(ctx, w)
			}
			return output.WriteJSON(ctx, w, d.Data, d.Totals)
		}
		return output.WriteTable(ctx, w, format, d.Data, d.Options)
	})
}
