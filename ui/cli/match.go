package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/matches"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

func matchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "match",
		Short: "List matches, make them by hand, accept suggestions, and part them",
		Long: `What you match or part is kept in NAME.matches.yaml beside the job. It is pinned to
the contents of the rows, so it holds wherever they move, and lapses when one changes.`,
		Args: cobra.ArbitraryArgs,
		RunE: runGroup,
	}
	command.AddCommand(matchListCommand(), matchAddCommand(), matchAcceptCommand(), matchRemoveCommand(),
		matchForgetCommand())
	return command
}

// matchFlags are those of the commands that edit the list of matches.
type matchFlags struct {
	comparison     comparisonFlags
	reason, author string
}

// planned is a change of the matches of one table.
type planned struct {
	review *review.Review
	change matches.Change
}

// planner works out what a command is to do with the arguments after the job.
type planner func(s *tableset.Set, typed []string) ([]planned, error)

// command gives a command the flags, and has it save what a planner gives.
func (f *matchFlags) command(command *cobra.Command, plan planner) *cobra.Command {
	command.Args = needs(2)
	command.RunE = func(command *cobra.Command, args []string) error { return f.run(command.Context(), args, plan) }
	command.Flags().StringVar(&f.reason, "reason", "", "`TEXT` that says why")
	command.Flags().StringVar(&f.author, "author", "", authorHelp)
	f.comparison.registerQuietly(command)
	return command
}

var lineForm = words.Pattern(`^[^:=/\\]+:\d+$`)

// openMatches compares the sources of the latest delivery, unless a date is given, and keeps the matched rows.
func openMatches(
	ctx context.Context,
	session *review.Session,
	flags *comparisonFlags,
	subject []string,
) (*tableset.Set, error) {
	request, err := flags.request(subject)
	if err != nil {
		return nil, err
	}
	request.KeepMatched = true
	return openLatest(ctx, session, request, flags.asOf != "")
}

func (f *matchFlags) run(ctx context.Context, args []string, plan planner) error {
	subject, typed := cutIDs(args)
	if len(typed) == 0 {
		return errors.New("give the rows or the ids after the job; tieout match list and tieout compare show them")
	}
	session := newSession(f.author)
	defer session.Close()
	s, err := openMatches(ctx, session, &f.comparison, subject)
	if err != nil {
		return err
	}
	plans, err := plan(s, typed)
	if err != nil {
		return err
	}
	after := s
	for _, p := range plans {
		edit := review.Edit{Matches: p.change}
		if after, err = after.CommitIn(ctx, p.review.Job.TableName(), edit, doing("comparing again")); err != nil {
			return err
		}
		printMatches(p)
	}
	figures := after.Figures()
	sayf("%s open, %s explained\n", words.Number(figures.Open), words.Number(figures.Explained))
	tellSaved(s.Job, after.Job)
	tellNotes(after.Approvals().Notes())
	return nil
}

func printMatches(p planned) {
	show := func(verb string, e *matches.Entry) {
		say(fmt.Sprintf("%s %s  %s", verb, e.ID, e.Reason))
		for _, row := range e.Rows {
			say("  " + row.Source + "  " + row.Text)
		}
	}
	for i := range p.change.Add {
		e := &p.change.Add[i]
		show(strings.ToUpper(e.Says()[:1])+e.Says()[1:], e)
	}
	for _, e := range p.review.Matches().Entries {
		if len(p.change.Add) == 0 && slices.Contains(p.change.Remove, e.ID) {
			show("Forgot", e)
		}
	}
}

func matchAddCommand() *cobra.Command {
	var f matchFlags
	var name string
	command := &cobra.Command{
		Use:   "add JOB SOURCE:LINE... --reason TEXT",
		Short: "Match some open rows by hand",
		Long: `Match open rows, for as long as none of them changes. Name each by its source and line,
or by the id of its difference, which "tieout compare" prints. An item that was carried
forward needs its id, as may a row of a source with several files. If the amounts leave a
gap, that stays open. Files may stand in place of JOB, and are then saved as one.`,
		Example: `  tieout match add cash bank:12 ledger:40 ledger:41 --reason "two invoices paid together"
  tieout match add cash bank:12 3f9a1c07 --reason "last month's cheque"`,
	}
	command.Flags().StringVar(&name, "in-table", "", "of many tables, the `NAME` of the one that has the lines")
	return f.command(command, func(s *tableset.Set, typed []string) ([]planned, error) {
		if f.reason == "" {
			return nil, errors.New("a match by hand needs --reason to say why these rows belong together")
		}
		r, records, err := pickRows(s, name, typed)
		if err != nil {
			return nil, err
		}
		book := r.Matches()
		waiting := book.Waiting()
		for _, record := range records {
			if err := book.CheckFree(waiting, matches.RowsOf(record)); err != nil {
				return nil, err
			}
		}
		change, err := book.Join(records, f.reason)
		return []planned{{r, change}}, err
	})
}

// pickRows returns the open records that some lines and ids name, with the review of their table.
func pickRows(s *tableset.Set, name string, typed []string) (r *review.Review, records []*compare.Record, _ error) {
	ids := slices.DeleteFunc(slices.Clone(typed), lineForm().MatchString)
	picked, err := pickDifferences(s, ids)
	if err == nil {
		r, err = tableOfRows(s, name, picked)
	}
	if err != nil {
		return nil, nil, err
	}
	for _, p := range picked {
		for _, i := range p.differences {
			d := &r.Result.Differences[i]
			if !matches.Unpaired(d) {
				return nil, nil, fmt.Errorf("the difference %s is not a row that lacks a partner", r.Result.Inspect().ID(d))
			}
			records = append(records, d.Record)
		}
	}
	for _, text := range typed {
		if !lineForm().MatchString(text) {
			continue
		}
		source, digits, _ := strings.Cut(text, ":")
		line, _ := strconv.Atoi(digits) // no row is on a line too large to read
		record, err := r.Matches().At(source, line)
		if err != nil {
			return nil, nil, err
		}
		if !slices.Contains(records, record) {
			records = append(records, record)
		}
	}
	return r, records, nil
}

func tableOfRows(s *tableset.Set, name string, picked []pickedIn) (*review.Review, error) {
	switch {
	case len(picked) > 1:
		return nil, errors.New("these rows are in different tables, and a match is within one")
	case s.One() != nil && name != "":
		return nil, errors.New("--in-table is for sources that hold many tables, and these hold one")
	case s.One() != nil:
		return s.One(), nil
	case name == "" && len(picked) == 1:
		return picked[0].review, nil
	case name == "":
		return nil, errors.New("these sources hold many tables; say which has the lines with --in-table NAME")
	}
	var names []string
	for r := range s.Reviews() {
		names = append(names, r.Job.TableName())
	}
	t := s.Named(name)
	switch {
	case t == nil || t.Review == nil:
		return nil, fmt.Errorf("--in-table: no table %s was compared; %s", words.Quote(name), words.Suggest(name, names))
	case len(picked) == 1 && picked[0].review != t.Review:
		return nil, fmt.Errorf("the ids are not of rows in the table %s", words.Quote(name))
	}
	return t.Review, nil
}

// byID returns the planner that makes a change for each match or entry whose id was typed.
func byID(decide func(matches.Book, matches.Item) (matches.Change, error)) planner {
	return func(s *tableset.Set, typed []string) (plans []planned, _ error) {
		var ids []string
		var items []matches.Item
		var reviews []*review.Review
		for r := range s.Reviews() {
			book := r.Matches()
			for _, item := range book.Items() {
				ids, items, reviews = append(ids, book.ID(item)), append(items, item), append(reviews, r)
			}
		}
		picked, err := pick(typed, ids, "match", "it may be gone, and tieout match list shows those there are now")
		if err != nil {
			return nil, err
		}
		for _, i := range picked {
			change, err := decide(reviews[i].Matches(), items[i])
			if err != nil {
				return nil, err
			}
			if len(plans) == 0 || plans[len(plans)-1].review != reviews[i] {
				plans = append(plans, planned{review: reviews[i], change: matches.Change{Why: change.Why}})
			}
			plans[len(plans)-1].change.Include(change)
		}
		return plans, nil
	}
}

func matchAcceptCommand() *cobra.Command {
	var f matchFlags
	command := &cobra.Command{
		Use:   "accept JOB ID...",
		Short: "Confirm suggestions",
		Long: `Confirm the suggestions with the given ids, which "tieout match list" prints.
The start of an id is enough.`,
		Example: `  tieout match accept cash 41d0 9c1e`,
	}
	return f.command(command, byID(func(book matches.Book, item matches.Item) (matches.Change, error) {
		if item.State != matches.Suggested {
			return matches.Change{}, fmt.Errorf("%s is %s, and no suggestion", book.ID(item), item.State)
		}
		if err := book.CheckFree(book.Waiting(), book.Rows(item.Match)); err != nil {
			return matches.Change{}, err
		}
		return book.Accept(item.Match, f.reason)
	}))
}

func matchRemoveCommand() *cobra.Command {
	var f matchFlags
	command := &cobra.Command{
		Use:   "remove JOB ID...",
		Short: "Part matches for good, or refuse suggestions",
		Long: `Part the matches with the given ids, automatic ones too, so that their rows are open
and no pass joins them again. A suggestion is refused in the same way.
"tieout match forget" takes that back.`,
		Example: `  tieout match remove cash 9c1e --reason "two customers with one name"`,
	}
	return f.command(command, byID(func(book matches.Book, item matches.Item) (matches.Change, error) {
		if item.Match == nil {
			return matches.Change{}, fmt.Errorf(
				"%s is %s, so there is nothing to part; tieout match forget takes it off the list",
				book.ID(item),
				item.State,
			)
		}
		return book.Part(item.Match, f.reason)
	}))
}

func matchForgetCommand() *cobra.Command {
	var f matchFlags
	command := &cobra.Command{
		Use:   "forget JOB ID...",
		Short: "Take back partings or matches by hand, so that the passes decide again",
	}
	return f.command(command, byID(func(book matches.Book, item matches.Item) (matches.Change, error) {
		if item.Entry == nil {
			return matches.Change{}, fmt.Errorf("%s is no analyst's decision; tieout match remove parts it", book.ID(item))
		}
		return matches.Forget(item.Entry, f.reason), nil
	}))
}
