package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
)

// decideFlags say who decides on what waits, and why.
type decideFlags struct {
	signerFlags
	reason string
	all    bool
	// every picks the items that --all stands for.
	every func(name string, items []*audit.Item) []*audit.Item
}

func approveCommand() *cobra.Command {
	f := decideFlags{every: waitingFor}
	command := &cobra.Command{
		Use:   "approve JOB ID... | --all",
		Short: "Approve what someone else has decided, so that it takes effect",
		Long: `Approve suppressions, matches, golden choices, or with the id "job" a change of the
job. tieout approvals lists them. Nobody can approve what they prepared or edited, and
any later edit voids the approval. A fingerprint in the place of an id approves an
item only if it is still as it was listed.`,
		Example: `  tieout approve pipeline 3f9a1c07 job
  tieout approve pipeline --all --ssh-key ~/.ssh/id_ed25519`,
		Args: needs(1),
		RunE: f.run("Approved", audit.Approve),
	}
	command.Flags().BoolVar(&f.all, "all", false, "all that waits, but a change of the job and what you prepared")
	command.Flags().StringVar(&f.reason, "reason", "", "`TEXT` that says what you checked")
	f.register(command)
	return command
}

func rejectCommand() *cobra.Command {
	var f decideFlags
	command := &cobra.Command{
		Use:   "reject JOB ID... --reason TEXT",
		Short: "Reject what someone else has decided, or take back an approval",
		Long: `Reject items. They stay where they are, with your reason and no effect, and wait
for approval again once they are edited.`,
		Example: `  tieout reject pipeline 3f9a1c07 --reason "this is not timing: the invoice is missing"`,
		Args:    needs(2),
		RunE:    f.run("Rejected", audit.Reject),
	}
	command.Flags().StringVar(&f.reason, "reason", "", "`TEXT` that says what is wrong")
	f.register(command)
	return command
}

func submitCommand() *cobra.Command {
	f := decideFlags{every: unsubmitted}
	command := &cobra.Command{
		Use:   "submit JOB ID... | --all",
		Short: "Put your name to what you wrote by hand, so that someone else can approve it",
		Long: `A change that was made in an editor has no author, so there is no telling who would be
the second person. Submit it, and it can be approved by anyone but you. If the job lists
approvers, this signs it with your key.`,
		Example: `  tieout submit pipeline job --reason "updated_at is set on load"`,
		Args:    needs(1),
		RunE:    f.run("Submitted", audit.Submit),
	}
	command.Flags().StringVar(&f.reason, "reason", "", "`TEXT` that says why")
	command.Flags().BoolVar(&f.all, "all", false, "all that nobody has submitted")
	f.register(command)
	return command
}

func (f *decideFlags) run(did string, decide audit.Decider) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		if f.all == (len(args) > 1) {
			return errors.New("give either the ids that tieout approvals lists, or --all")
		}
		j, items, err := openItems(args[:1])
		if err != nil {
			return err
		}
		session := f.session()
		if f.all {
			items = f.every(session.Author, items)
		} else if items, err = pickItems(j, items, args[1:]); err != nil {
			return err
		}
		if len(items) == 0 {
			say("Nothing waits for you.")
			return nil
		}
		if err := decide(command.Context(), j, items, session.Editor(), f.reason); err != nil {
			return err
		}
		printItems(did, items)
		return nil
	}
}

// openItems returns the job that the arguments name, and all in it that needs approval.
func openItems(args []string) (*job.Job, []*audit.Item, error) {
	j, err := job.ToDecide(openJob(args))
	if err == nil {
		err = audit.NeedApproval(j)
	}
	if err != nil {
		return nil, nil, err
	}
	entries, err := review.LoadEntries(j)
	if err != nil {
		return nil, nil, err
	}
	items, err := audit.Items(j, entries)
	return j, items, err
}

// waitingFor returns the items that wait and that a person can approve, and tells of the rest.
func waitingFor(name string, items []*audit.Item) []*audit.Item {
	items = slices.DeleteFunc(items, func(item *audit.Item) bool { return item.State != approval.Waiting })
	if len(items) > 0 && items[0].Kind == audit.JobID {
		tellNote("left the change of the job, which is approved only by its id, job: " + items[0].About)
		items = items[1:]
	}
	can, cannot := audit.Decidable(items, name)
	if len(cannot) > 0 {
		tellNote("left " + audit.Describe(cannot) + " that you prepared or edited, or that nobody has submitted")
	}
	return can
}

func unsubmitted(_ string, items []*audit.Item) []*audit.Item {
	return slices.DeleteFunc(items, func(item *audit.Item) bool { return !item.Unsubmitted() })
}

// pickItems returns the items with some ids or fingerprints. A suppression and a choice may
// have one id, which then stands for whichever is not approved yet.
func pickItems(j *job.Job, items []*audit.Item, typed []string) ([]*audit.Item, error) {
	var names []string
	var named [][]*audit.Item
	places := map[string]int{}
	for _, item := range items {
		for _, name := range []string{item.ID, item.Fingerprint()} {
			if _, known := places[name]; !known {
				places[name] = len(names)
				names, named = append(names, name), append(named, nil)
			}
			named[places[name]] = append(named[places[name]], item)
		}
	}
	positions, err := pick(typed, names, "item that needs approval", "tieout approvals "+j.Name()+" lists them")
	if err != nil {
		return nil, err
	}
	wanted := map[*audit.Item]bool{}
	for _, at := range positions {
		alike := named[at]
		if held := audit.Held(alike); len(alike) > 1 && len(held) == 1 {
			alike = held
		}
		if len(alike) > 1 {
			return nil, fmt.Errorf("a %s and a %s have the id %s; give %s for the first, or %s for the second",
				alike[0].Kind, alike[1].Kind, names[at], alike[0].Fingerprint(), alike[1].Fingerprint())
		}
		wanted[alike[0]] = true
	}
	return slices.DeleteFunc(items, func(item *audit.Item) bool { return !wanted[item] }), nil
}

// printItems says what was decided on, in full unless it is much.
func printItems(did string, items []*audit.Item) {
	const most = 20
	for _, item := range items[:min(most, len(items))] {
		say(did + " " + item.Line())
		if item.Terms != "" {
			say("  " + item.Terms)
		}
	}
	if len(items) > 1 {
		sayf("%s %s in all\n", did, audit.Describe(items))
	}
}
