package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/jobs/evidence"
	"github.com/tieout-dev/tieout/jobs/guard"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/signoff"
	"github.com/tieout-dev/tieout/reports"
)

type evidenceFlags struct {
	subjectFlags
	path     string
	rowsOnly bool
}

func evidenceCommand() *cobra.Command {
	var f evidenceFlags
	command := &cobra.Command{
		Use:   "evidence JOB [NUMBER] -o FILE.zip",
		Short: "Pack a sign-off and its runs into one file, for an auditor",
		Long: `Write one zip file with a sign-off, by default the latest: its document and signatures,
and each run's job, lists, files, rows and verdicts. "tieout verify" repeats the runs from it
on any machine. --as-of, --run and --streak pick runs instead, signed or not.

It holds no passwords, but it does hold the data, so it gets the history's permissions.

Exit status: 0 verify will answer yes, 1 the pack is written and verify will answer no, 2 error.`,
		Example: `  tieout evidence pipeline -o evidence.zip
  tieout evidence pipeline --as-of 2027-01-04 -o monday.zip`,
		Args: atMost(2),
		RunE: func(command *cobra.Command, args []string) error {
			if !strings.EqualFold(filepath.Ext(f.path), ".zip") {
				return errors.New("name the pack with -o, as in -o evidence.zip")
			}
			ctx := command.Context()
			return f.withPicked(ctx, args, func(book *signoff.Book, s *signoff.SignOff) error { return f.write(ctx, book, s) })
		},
	}
	f.register(command)
	command.Flags().StringVarP(&f.path, "output", "o", "", "write the pack to this `FILE`")
	command.Flags().BoolVar(&f.rowsOnly, "rows-only", false,
		"leave out the files, which may hold rows and columns that the job's rules drop")
	f.registerMemory(command)
	return command
}

func (f *evidenceFlags) write(ctx context.Context, book *signoff.Book, s *signoff.SignOff) error {
	if err := guard.File(ctx, book.Job, f.path); err != nil {
		return err
	}
	follow("packing", book.Progress())
	now := book.Status(s)
	void := now.Void
	document, err := reports.SignOff(ctx, book.History, s, now)
	if err != nil {
		return err
	}
	document.Full = true
	var pdf bytes.Buffer
	if err := reports.Write(ctx, &pdf, output.PDF, document); err != nil {
		return err
	}
	packing := evidence.Packing{
		History:  book.History,
		SignOff:  s,
		Void:     void,
		Document: pdf.Bytes(),
		RowsOnly: f.rowsOnly,
		By:       author(),
		Release:  version(),
		At:       now.At,
	}
	repeats, err := packing.Write(ctx, f.path)
	if err != nil {
		return err
	}
	say(fmt.Sprintf("Packed %s, %s.", s.Subject(), s.Standing(void)))
	if err := output.WriteTable(ctx, results, output.Text, reports.Repeats(repeats), output.Options{}); err != nil {
		return err
	}
	tell("wrote " + f.path)
	if fault := (&evidence.Verification{SignOff: s, Repeats: repeats, Void: void}).Fault(); fault != nil {
		tellNote("tieout verify will answer no: " + fault.Error())
		return errOpen
	}
	return nil
}

func verifyCommand() *cobra.Command {
	var flags readingFlags
	var out outputFlags
	command := &cobra.Command{
		Use:   "verify FILE.zip",
		Short: "Check an evidence pack, and repeat its runs",
		Long: `Check that an evidence pack is as it was signed, repeat its runs, and answer yes or no.
It needs no job and no history. It works in a temporary folder, and runs no command, query,
stylesheet, report or output that the pack names. With -o, it also writes the sign-off
document anew from what was signed.

Exit status: 0 yes, 1 no, 2 error.`,
		Example: `  tieout verify evidence.zip -o verified.pdf`,
		Args:    cobra.MatchAll(needs(1), atMost(1)),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			if slices.ContainsFunc(out.paths, func(path string) bool { return atomicfile.Same(path, args[0]) }) {
				return fmt.Errorf("%s: this is the pack, and writing would replace it; choose another name", args[0])
			}
			if err := out.check(); err != nil {
				return err
			}
			if err := flags.setBudget(); err != nil {
				return err
			}
			v, err := evidence.Verify(ctx, args[0], doing("verifying"))
			if err != nil {
				return err
			}
			defer v.Close()
			document := reports.Verification(v)
			if out.forPeople() {
				if document, err = reports.FullVerification(ctx, v); err != nil {
					return err
				}
			}
			if err := out.writeAndTell(ctx, &job.Job{}, document); err != nil || v.Fault() == nil {
				return err
			}
			return errOpen
		},
	}
	out.register(command, reports.Formats)
	flags.registerMemory(command)
	return command
}

// writeAndTell writes a document, and prints its conclusion if all of it went to files.
func (f *outputFlags) writeAndTell(ctx context.Context, j *job.Job, document *reports.Document) error {
	err := f.write(ctx, j, document)
	if err == nil && !slices.Contains(f.targets(), stdout) {
		say(document.Headline.String())
	}
	return err
}
