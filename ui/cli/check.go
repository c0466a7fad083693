package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/choices"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/matches"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/signoff"
	"github.com/tieout-dev/tieout/reports"
	"github.com/tieout-dev/tieout/reports/publish"
	"github.com/tieout-dev/tieout/suppress"
)

func checkCommand() *cobra.Command {
	var out outputFlags
	var flags readingFlags
	var c checklist
	command := &cobra.Command{
		Use:   "check JOB",
		Short: "Validate a job, its lists, its history and its log",
		Long: `Validate a job, its suppressions, its matches and its golden choices, and read every byte
of its history and its log against the hashes that were recorded. The feeds are not read.

Exit status: 0 all is sound, 2 something is not.`,
		Args: atMost(1),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			request, err := flags.jobRequest(args)
			if err != nil {
				return err
			}
			c.check(ctx, request.Job)
			if err := ctx.Err(); err != nil {
				return err // what was cut short is not faulty
			}
			document := reports.OfTable(output.TableOf("Check", []string{"part", "result", "detail"}, c.rows))
			if err := out.write(ctx, request.Job, document); err != nil {
				return err
			}
			if len(c.faults) == 0 {
				return nil
			}
			return errors.New(c.faults[0])
		},
	}
	command.Flags().StringVar(&c.logHash, "log-hash", "",
		"fail unless the log still has the entry with this `HASH`, which an earlier check printed")
	out.register(command, reports.Formats)
	flags.registerMemory(command)
	return command
}

// checklist is what checking a job found.
type checklist struct {
	rows   [][]output.Cell
	faults []string
	// logHash, if set, starts that of an entry which the log must have.
	logHash string
}

func (c *checklist) add(part, detail string, err error) {
	result := output.TextCell("ok")
	if err != nil {
		result = output.Cell{Text: []byte("faulty"), Mark: output.Differs}
		detail = err.Error()
		c.faults = append(c.faults, err.Error())
	}
	c.rows = append(c.rows, []output.Cell{output.TextCell(part), result, output.TextCell(detail)})
}

func (c *checklist) check(ctx context.Context, j *job.Job) {
	about := words.Count(len(j.Sources), "source") + ": " + strings.Join(j.SourceNames(), ", ")
	if j.ComparesMany() {
		about += "; many tables, with " + words.Count(j.PerTableCount(), "name") + " under per_table"
	}
	c.add("job", about, publish.CheckJob(j))
	entries, err := suppress.List.Load(j.ListPath())
	if err == nil {
		err = j.Allowed.CheckList(entries)
	}
	c.add("suppressions", words.Count(len(entries), "suppression"), err)
	if chosen, err := choices.Load(j); chosen != nil || err != nil {
		c.add("choices", words.Count(len(chosen), "choice"), err)
	}
	if decided, err := matches.Load(j); decided != nil || err != nil {
		c.add("matches", words.Number(len(decided))+" matched or parted by hand", err)
	}
	if j.Approval.Required() {
		judged, _ := review.LoadEntries(j) // its fault is told above
		c.add("approvals", audit.Count(j, judged).Summary(), nil)
	}
	h, err := history.Open(ctx, j)
	if err != nil {
		c.add("history", "", err)
		return
	}
	defer h.Close()
	follow("checking the history", h.Progress())
	faults, err := h.Check(ctx)
	for _, fault := range faults {
		c.add("history", "", errors.New(fault))
	}
	detail := "no run is recorded"
	if n := len(h.Runs); n > 0 {
		size := humanize.IBytes(uint64(h.Size()))
		detail = fmt.Sprintf("%s from %s to %s, in %s", words.Count(n, "run"), h.Runs[0].Day(), h.Runs[n-1].Day(), size)
	}
	if faults == nil || err != nil {
		c.add("history", detail, err)
	}
	c.checkLog(ctx, h)
	c.checkSignOffs(ctx, h)
}

// checkSignOffs counts them by their states. One that is void is no fault of the job's.
func (c *checklist) checkSignOffs(ctx context.Context, h *history.History) {
	if book, err := signoff.Open(ctx, h); err != nil || book.All != nil {
		c.add("sign-offs", book.Summary(), err)
	}
}

func (c *checklist) checkLog(ctx context.Context, h *history.History) {
	entries, faults, err := h.CheckLog(ctx)
	if c.logHash != "" && err == nil {
		err = audit.CheckReaches(entries, c.logHash)
	}
	for _, fault := range faults {
		c.add("log", "", fault)
	}
	switch {
	case err != nil:
		c.add("log", "", err)
	case faults == nil && entries != nil:
		c.add("log", audit.DescribeLog(entries), nil)
	}
}
