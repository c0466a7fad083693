package cli

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/ui"
	"github.com/tieout-dev/tieout/ui/start"
)

// openStartScreen lets the user pick what to review, and opens it.
func openStartScreen(command *cobra.Command, flags *comparisonFlags) error {
	var request reconcile.Request
	example := ""
	meter.stop()
	s, err := ui.Start(command.Context(), newSession(""), func(choice start.Choice) (_ reconcile.Request, err error) {
		if choice.Example != "" {
			if example, err = enterExample(choice.Example, ""); err != nil {
				return request, err
			}
			choice.Paths = []string{filepath.Base(example)}
		}
		if request, err = flags.request(choice.Paths); err != nil {
			return request, err
		}
		request.Totals = true
		if flags.asOf == "" {
			request = request.AtLatestDelivery()
		}
		return request, nil
	})
	if s == nil && err == nil {
		return command.Context().Err()
	}
	err = leaveWorkbench(command, request, s, err)
	if example != "" {
		tellExample(example)
		if errors.Is(err, errOpen) {
			return nil
		}
	}
	return err
}
