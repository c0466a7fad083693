package cli

import (
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/job"
)

func testCommand() *cobra.Command {
	var flags comparisonFlags
	var out outputFlags
	command := &cobra.Command{
		Use:   "test JOB",
		Short: "Run a job's scenarios through its rules",
		Long: `Run the rows that each scenario gives through its source's rules, and show where
the result is not as expected. The source's own files are not read. For a merge, give
the rows of each part by its name: they go through that part's rules, and are merged.

Exit status: 0 all passed, 1 some failed, 2 error.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			request, err := flags.request(args)
			if err != nil {
				return err
			}
			j, err := request.Effective()
			if err != nil {
				return err
			}
			if len(j.Scenarios) == 0 {
				return fmt.Errorf("%s: the job has no scenarios to test; give it a list of scenarios", j.Path)
			}
			outcomes := make([][]feeds.Failure, len(j.Scenarios))
			failed := 0
			for i := range j.Scenarios {
				if outcomes[i], err = feeds.Test(command.Context(), j, &j.Scenarios[i], request.AsOf); err != nil {
					return err
				}
				if len(outcomes[i]) > 0 {
					failed++
				}
			}
			if out.given() {
				err = out.writeWith(command.Context(), j, func(w io.Writer, format output.Format) error {
					return output.WriteTable(command.Context(), w, format, scenarioTable(j, outcomes), out.options)
				})
				if err != nil {
					return err
				}
			}
			if !out.toStdout() {
				if err := printScenarios(command.Context(), j, outcomes, failed); err != nil {
					return err
				}
			}
			if failed > 0 {
				return errOpen
			}
			return nil
		},
	}
	out.register(command, output.TableFormats)
	flags.registerQuietly(command)
	return command
}

var failureColumns = []string{"row", "column", "expected", "actual"}

func failureRow(f feeds.Failure) []output.Cell {
	row := ""
	if f.Row > 0 {
		row = strconv.Itoa(f.Row)
	}
	return textCells(row, f.Column, f.Expected, f.Actual)
}

func textCells(texts ...string) []output.Cell {
	cells := make([]output.Cell, len(texts))
	for i, text := range texts {
		cells[i] = output.TextCell(text)
	}
	return cells
}

// scenarioTable has a row for each scenario that passed, and for each failure of the others.
func scenarioTable(j *job.Job, outcomes [][]feeds.Failure) output.Table {
	var rows [][]output.Cell
	for i, failures := range outcomes {
		s := j.Scenarios[i]
		if len(failures) == 0 {
			rows = append(rows, textCells(s.Name, s.Source, "passed", "", "", "", ""))
		}
		for _, failure := range failures {
			rows = append(rows, append(textCells(s.Name, s.Source, "failed"), failureRow(failure)...))
		}
	}
	return output.TableOf("Scenarios", append([]string{"scenario", "source", "result"}, failureColumns...), rows)
}

func printScenarios(ctx context.Context, j *job.Job, outcomes [][]feeds.Failure, failed int) error {
	for i, failures := range outcomes {
		s := j.Scenarios[i]
		if len(failures) == 0 {
			say("ok    " + s.Name)
			continue
		}
		sayf("FAIL  %s (%s)\n\n", words.Printable(s.Name), words.Printable(s.Place.String()))
		var rows [][]output.Cell
		for _, failure := range failures {
			rows = append(rows, failureRow(failure))
		}
		err := output.WriteTable(ctx, results, output.Text, output.TableOf("", failureColumns, rows), output.Options{})
		if err != nil {
			return err
		}
		say("")
	}
	sayf("%d passed, %d failed\n", len(outcomes)-failed, failed)
	return nil
}
