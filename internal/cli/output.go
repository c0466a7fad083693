package cli

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/reports"
)

// outputFlags say where a command's document goes, and in what format.
type outputFlags struct {
	format string
	paths  []string
}

const stdout = "-"

func (f *outputFlags) register(command *cobra.Command) {
	command.Flags().StringVar(&f.format, "format", "", "write everything in this `FORMAT`, such as json, text or xlsx")
	command.Flags().StringArrayVarP(&f.paths, "output", "o", nil, "write to `FILE`, whose extension sets the format (repeatable)")
}

func (f *outputFlags) given() bool { return f.format != "" || len(f.paths) > 0 }

func (f *outputFlags) targets() []string {
	if len(f.paths) == 0 && f.format != "" {
		return []string{stdout}
	}
	return f.paths
}

func (f *outputFlags) toStdout() bool { return slices.Contains(f.targets(), stdout) }

func (f *outputFlags) formatOf(path string) (reports.Format, error) {
	switch {
	case f.format != "":
		return reports.FormatNamed(f.format)
	case path == stdout:
		return reports.FormatNamed("text")
	}
	return reports.FormatOfPath(path)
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
	return nil
}

func (f *outputFlags) write(ctx context.Context, document *reports.Document, inputs []string) error {
	for _, path := range f.targets() {
		format, err := f.formatOf(path)
		switch {
		case err != nil:
		case path == stdout:
			err = reports.Write(ctx, os.Stdout, format, document)
		default:
			if err = reports.WriteFile(ctx, path, format, document, inputs); err == nil {
				tell("wrote " + path)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// print writes a document where the flags say, or else as text to standard output.
func (f *outputFlags) print(ctx context.Context, document *reports.Document, inputs []string) error {
	if !f.given() {
		f.paths = []string{stdout}
	}
	if err := f.check(); err != nil {
		return err
	}
	return f.write(ctx, document, inputs)
}
