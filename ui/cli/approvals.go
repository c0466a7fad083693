package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/guard"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/reports"
	"github.com/tieout-dev/tieout/suppress"
)

// controlCommands are those of the second person, and of the log.
func controlCommands() []*cobra.Command {
	return []*cobra.Command{approvalsCommand(), approveCommand(), rejectCommand(), submitCommand(), logCommand()}
}

type approvalsFlags struct {
	readingFlags
	all        bool
	signatures string
	out        outputFlags
}

func approvalsCommand() *cobra.Command {
	var f approvalsFlags
	command := &cobra.Command{
		Use:   "approvals JOB",
		Short: "List what waits for approval, and what each would cover",
		Example: `  tieout approvals pipeline
  tieout approvals pipeline --all -o approvals.xlsx
  tieout approvals pipeline --signatures for-audit`,
		Args: atMost(1),
		RunE: func(command *cobra.Command, args []string) error {
			if f.signatures != "" {
				return writeSignatures(command.Context(), args, f.signatures)
			}
			return f.list(command.Context(), args)
		},
	}
	command.Flags().BoolVar(&f.all, "all", false, "also what is approved")
	command.Flags().StringVar(&f.signatures, "signatures", "",
		"write each signed approval into `FOLDER`, for ssh-keygen -Y verify")
	f.registerAsOf(command)
	f.out.register(command, reports.Formats)
	return command
}

func (f *approvalsFlags) list(ctx context.Context, args []string) error {
	j, unusable := openJob(args)
	j, err := job.ToDecide(j, unusable)
	if err == nil {
		err = audit.NeedApproval(j)
	}
	if err != nil {
		return err
	}
	session := newSession("")
	defer session.Close()
	request, err := f.requestFor(j, job.Overrides{})
	if err != nil {
		return err
	}
	// Whoever approves often does so before the day's files have come.
	if latest, _ := j.LatestDelivery(request.AsOf); f.asOf == "" && !latest.Equal(request.AsOf) {
		tellNote("what each covers is counted as of " + latest.Format(time.DateOnly) + ", the last day with all its files")
		request.AsOf = latest
	}
	var list *tableset.List
	if unusable != nil {
		tellNote(unusable.Error())
		list, err = tableset.ReadList(session, request)
	} else {
		list, err = openList(ctx, session, request)
	}
	if err != nil {
		return err
	}
	items, err := audit.Items(j, list.Entries)
	if err != nil {
		return err
	}
	if !f.all {
		items = audit.Held(items)
	}
	var uses map[*suppress.Entry]suppress.Use
	if list.Set != nil {
		uses = list.Set.UsesByEntry()
	}
	return f.out.write(ctx, j, reports.Approvals(j, audit.Count(j, list.Entries), items, uses))
}

func writeSignatures(ctx context.Context, args []string, folder string) error {
	j, items, err := openItems(args)
	if err != nil {
		return err
	}
	files := audit.Proofs(j, items)
	if len(files) == 0 {
		return fmt.Errorf("%s: no approval is signed; a job asks for signatures by listing approvers", j.Path)
	}
	for _, file := range files {
		path := filepath.Join(folder, file.Name)
		if err := guard.File(ctx, j, path); err != nil {
			return err
		}
		if err := atomicfile.WriteBytes(path, file.Text); err != nil {
			return err
		}
	}
	tell(fmt.Sprintf("wrote %s into %s", words.Count(len(files)/2, "signature"), folder))
	return nil
}
