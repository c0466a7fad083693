package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/jobs/demo"
	"github.com/tieout-dev/tieout/reports"
)

func demoCommand() *cobra.Command {
	var flags comparisonFlags
	var out outputFlags
	var folder string
	command := &cobra.Command{
		Use:       "demo [" + strings.Join(demo.Names(), "|") + "]",
		Short:     "Try tieout on a bundled example",
		Long:      "Put a bundled example in a scratch folder, and open it. Tags and exports stay in that folder.",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: demo.Names(),
		RunE: func(command *cobra.Command, args []string) error {
			name := demo.Names()[0]
			if len(args) > 0 {
				name = args[0]
			}
			for i, target := range out.paths {
				if absolute, err := filepath.Abs(target); err == nil && target != stdout {
					out.paths[i] = absolute
				}
			}
			path, err := enterExample(name, folder)
			if err != nil {
				return err
			}
			defer tellExample(path)
			request, err := flags.request([]string{filepath.Base(path)})
			if err != nil {
				return err
			}
			err = openOrPrint(command, request, &out)
			if errors.Is(err, errOpen) && interactive(&out) {
				return nil // leaving a tour half way is no failure
			}
			return err
		},
	}
	command.Flags().StringVar(&folder, "dir", "", "put the example in this new `FOLDER`, to keep it")
	flags.register(command)
	out.register(command, reports.Formats)
	return command
}

// enterExample makes an example's folder the current one, and returns the path of its job.
func enterExample(name, folder string) (string, error) {
	path, err := demo.Create(name, folder)
	if err != nil {
		return "", err
	}
	return path, os.Chdir(filepath.Dir(path))
}

func tellExample(path string) {
	tell(fmt.Sprintf("the example is in %s; open it again with: tieout %s", filepath.Dir(path), path))
}
