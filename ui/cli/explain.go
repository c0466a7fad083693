package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/review"
)

// printSQL prints the statements by which a database would compare the sources.
func printSQL(ctx context.Context, request review.Request) error {
	feeds := feeds.Open(request.Job, request.AsOf, nil)
	defer feeds.Close()
	statements, err := feeds.Explain(ctx)
	for line := range strings.Lines(statements) {
		fmt.Println(words.Printable(strings.TrimSuffix(line, "\n")))
	}
	return err
}
