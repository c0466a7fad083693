package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/jobs/guard"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/reports"
)

// outputFlags say where a command's result goes, and in what format.
type outputFlags struct {
	formats output.Formats
	format  string
	paths   []string
	options output.Options
	full    bool
	layout  layoutFlags
	maxOpen maxOpenFlag
}

const stdout = "-"

func (f *outputFlags) register(command *cobra.Command, formats output.Formats) {
	f.formats = formats
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.format, "format", "", "write everything in this `FORMAT`: "+formats.String())
	flags.StringArrayVarP(&f.paths, "output", "o", nil, "write to `FILE`, whose extension sets the format (repeatable)")
	completeFormat := cobra.FixedCompletions(formats.Names(), cobra.ShellCompDirectiveNoFileComp)
	_ = command.RegisterFlagCompletionFunc("format", completeFormat)
	flags.BoolVar(&f.options.Raw, "raw", false, "write CSV untouched, even text that a spreadsheet would run as a formula")
	if slices.Contains(formats, output.PDF) {
		flags.BoolVar(&f.full, "full", false, "have a PDF list everything, and not stop at the 20 pages that are for signing")
	}
}

// offerNesting adds --nested, for a command that writes a source's own columns.
func (f *outputFlags) offerNesting(command *cobra.Command) {
	command.Flags().BoolVar(&f.options.Nested, "nested", false,
		"write dotted names and repeating groups as nested XML or JSON")
}

// forPrograms makes --raw the default.
func (f *outputFlags) forPrograms(command *cobra.Command) {
	f.options.Raw = true
	raw := command.Flags().Lookup("raw")
	raw.DefValue = "true"
	raw.Usage = "write CSV untouched; --raw=false guards text that a spreadsheet would run as a formula"
}

func (f *outputFlags) given() bool { return f.format != "" || len(f.paths) > 0 || f.layout.given() }

// targets are the files to write, or else standard output.
func (f *outputFlags) targets() []string {
	if len(f.paths) == 0 {
		return []string{stdout}
	}
	return f.paths
}

func (f *outputFlags) toStdout() bool { return f.given() && slices.Contains(f.targets(), stdout) }

func (f *outputFlags) formatOf(path string) (output.Format, error) {
	switch {
	case f.format != "":
		return f.formats.Named(f.format)
	case path == stdout:
		return output.Text, nil
	}
	return f.formats.OfPath(path)
}

// forPeople reports whether some target is a report to be read, with its summary and control totals.
func (f *outputFlags) forPeople() bool {
	return f.given() && f.writesAny(reports.ForPeople)
}

func (f *outputFlags) writesAny(test func(output.Format) bool) bool {
	return slices.ContainsFunc(f.targets(), func(path string) bool {
		format, _ := f.formatOf(path)
		return test(format)
	})
}

// check finds a mistake in the flags before any work is done.
func (f *outputFlags) check() error {
	for _, path := range f.targets() {
		format, err := f.formatOf(path)
		if err != nil {
			return err
		}
		if path == stdout && format.Binary() && isTerminal(os.Stdout) {
			return fmt.Errorf("%s is not for a terminal; name a file with -o", f.format)
		}
	}
	if f.options.Nested && !f.writesAny(output.Format.Nests) {
		return errors.New("--nested is for JSON, JSON Lines and XML; choose one with --format or -o")
	}
	return nil
}

// write sends a document about a job to each target.
func (f *outputFlags) write(ctx context.Context, j *job.Job, document *reports.Document) error {
	document.Options = f.options
	document.Full = f.full
	return f.writeWith(ctx, j, func(w io.Writer, format output.Format) error {
		return reports.Write(ctx, w, format, document)
	})
}

// checkFor is check, and also refuses a target that would replace something of a job's.
func (f *outputFlags) checkFor(ctx context.Context, j *job.Job) error {
	if err := f.check(); err != nil {
		return err
	}
	for _, path := range f.paths {
		if path == stdout {
			continue
		}
		if err := guard.File(ctx, j, path); err != nil {
			return err
		}
	}
	return nil
}

// writeWith writes no target if one is refused.
func (f *outputFlags) writeWith(ctx context.Context, j *job.Job, write func(io.Writer, output.Format) error) error {
	if err := f.checkFor(ctx, j); err != nil {
		return err
	}
	for _, path := range f.targets() {
		format, _ := f.formatOf(path)
		if path == stdout {
			if err := write(standardOutput(), format); err != nil {
				return err
			}
			continue
		}
		progress := doing("writing " + path)
		err := atomicfile.Write(path, func(w io.Writer) error { return write(progress.Counting(w), format) })
		if err != nil {
			return err
		}
		tell("wrote " + path)
	}
	return nil
}
