package cli

import (
	"context"
	"strings"

	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

// printSQL prints the statements by which a database would compare the sources.
func printSQL(ctx context.Context, request reconcile.Request) error {
	request, err := tableset.OneTable(ctx, request)
	if err != nil {
		return err
	}
	opened, err := request.Feeds(nil)
	if err != nil {
		return err
	}
	defer opened.Close()
	statements, err := opened.Explain(ctx)
	for line := range strings.Lines(statements) {
		say(strings.TrimSuffix(line, "\n"))
	}
	return err
}
