package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/docs"
)

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a job's file, for editors",
		Long: `Print the JSON Schema of a job's file. With it, an editor that has YAML support
completes and checks jobs. Save it, and start each job with the line:

  # yaml-language-server: $schema=tieout.schema.json`,
		Example: "  tieout schema > tieout.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprint(results, docs.JobSchema)
			return err
		},
	}
}
