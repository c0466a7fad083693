package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/tieout-dev/tieout/internal/reconcile"
	"github.com/tieout-dev/tieout/internal/review"
	"github.com/tieout-dev/tieout/internal/words"
)

// printSQL prints the statements by which a database would compare the sources.
func printSQL(ctx context.Context, request review.Request) error {
	feeds := reconcile.Open(request.Job, request.AsOf, nil)
	defer feeds.Close()
	statements, err := feeds.Explain(ctx)
	for line := range strings.Lines(statements) {
		fmt.Println(words.Printable(strings.TrimSuffix(line, "\n")))
	}
	return err
}
