package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/reports"
	"github.com/tieout-dev/tieout/suppress"
)

// refuseClashes refuses two flags of compare of which one would have no effect.
func refuseClashes(command *cobra.Command) error {
	for _, clash := range [][2]string{
		{"quick", "max-open"}, {"quick", "explain"}, {"quick", "strict"}, {"explain", "max-open"},
	} {
		if command.Flags().Changed(clash[0]) && command.Flags().Changed(clash[1]) {
			return fmt.Errorf("--%s leaves nothing for --%s to do; give one of them", clash[0], clash[1])
		}
	}
	return nil
}

// maxOpenFlag is --max-open. The zero value lets nothing pass.
type maxOpenFlag struct {
	text      string
	allowance tableset.Allowance
}

func (f *maxOpenFlag) register(command *cobra.Command) {
	command.Flags().Var(f, "max-open", "exit with 0 if at most `N` differences are open, or N% of the number of rows")
}

func (f *maxOpenFlag) String() string { return f.text }
func (*maxOpenFlag) Type() string     { return "string" }

func (f *maxOpenFlag) Set(text string) (err error) {
	f.text = text
	f.allowance, err = tableset.ParseAllowance(text)
	return err
}

// relax returns the status that a set ends with, given its usual one.
func (f *maxOpenFlag) relax(s *tableset.Set, status error) error {
	if f.text == "" || !errors.Is(status, errOpen) {
		return status
	}
	admitted, why := f.allowance.Admits(s)
	if !admitted {
		tellNote(fmt.Sprintf("--max-open %s is not met: %s", f.text, why))
		return status
	}
	tellNote(fmt.Sprintf("--max-open %s allows %s, so the exit status is 0", f.text, why))
	return nil
}

// printQuickLook is printComparison for only the counts and the columns.
func printQuickLook(ctx context.Context, request reconcile.Request, out *outputFlags) error {
	if out.layout.given() {
		return errors.New("--quick finds no differences for a layout to arrange; leave out one or the other")
	}
	if err := out.check(); err != nil {
		return err
	}
	look, err := lookQuickly(ctx, request)
	if err != nil {
		return err
	}
	tellNotes(look.AllNotes())
	document := reports.Quick(look)
	if out.given() {
		if err := out.write(ctx, look.Job, document); err != nil {
			return err
		}
	}
	if !out.toStdout() {
		document.Notes = nil // they were just told
		if err := reports.Write(ctx, results, output.Text, document); err != nil {
			return err
		}
	}
	switch look.Status() {
	case tableset.Unverified:
		return nil
	case suppress.Failed:
		return fmt.Errorf("%s of %s could not be counted",
			words.Number(len(look.With(suppress.Failed))), words.Count(len(look.Tables), "table"))
	}
	return errOpen
}

func lookQuickly(ctx context.Context, request reconcile.Request) (*tableset.QuickLook, error) {
	plan, err := tableset.Find(ctx, request)
	if err != nil {
		return nil, err
	}
	defer plan.Close()
	return plan.Quick(ctx, doing("counting"))
}
