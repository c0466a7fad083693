package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/signoff"
	"github.com/tieout-dev/tieout/reports"
)

func signCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "sign",
		Short: "Sign off a run or a streak, as its preparer and its reviewer",
		Long: `A sign-off puts two people's names to a recorded run, or to a streak that passes the gate.
It is bound to their inputs, the job and the decisions that they relied on. A change to
any of those shows it as void, and says which.`,
		Example: `  tieout sign prepare pipeline --streak
  tieout sign show pipeline 1 -o sign-off.pdf
  tieout sign review pipeline 1`,
		Args: cobra.ArbitraryArgs,
		RunE: runGroup,
	}
	command.AddCommand(
		signPrepareCommand(), signReviewCommand(), signShowCommand(), signListCommand(), signWithdrawCommand())
	return command
}

// withBook calls use with the sign-offs of the job that the arguments name.
func (f *readingFlags) withBook(
	ctx context.Context,
	args []string,
	use func(reconcile.Request, *signoff.Book) error,
) error {
	return f.withHistory(ctx, args, func(request reconcile.Request, h *history.History) error {
		book, err := signoff.Open(ctx, h)
		if err != nil {
			return err
		}
		return use(request, book)
	})
}

// cutNumber parts the number of a sign-off from the end of the arguments. It is 0 if there is none.
func cutNumber(args []string) (subject []string, number int, _ error) {
	if len(args) < 2 {
		return args, 0, nil
	}
	number, err := strconv.Atoi(args[1])
	if err != nil || number < 1 {
		return nil, 0, fmt.Errorf("%s is not the number of a sign-off; tieout sign list shows them", words.Quote(args[1]))
	}
	return args[:1], number, nil
}

// withSignOff calls use with the sign-off that JOB [NUMBER] names, which is the latest if there is no number.
func withSignOff(ctx context.Context, args []string, use func(*signoff.Book, *signoff.SignOff) error) error {
	subject, number, err := cutNumber(args)
	if err != nil {
		return err
	}
	return new(readingFlags).withBook(ctx, subject, func(_ reconcile.Request, book *signoff.Book) error {
		s, err := book.Find(number)
		if err != nil {
			return err
		}
		return use(book, s)
	})
}

// stampFlags say who signs, and what they have to say.
type stampFlags struct {
	signerFlags
	remark string
}

func (f *stampFlags) register(command *cobra.Command) {
	command.Flags().StringVar(&f.remark, "remark", "", "`TEXT` to stand beside your name")
	f.signerFlags.register(command)
}

func (f *stampFlags) signer() signoff.Signer {
	session := f.session()
	return signoff.Signer{Name: session.Author, Remark: f.remark, Keys: session.Keys, At: time.Now()}
}

// subjectFlags pick a run or a streak.
type subjectFlags struct {
	recordedFlags
	streak bool
}

func (f *subjectFlags) register(command *cobra.Command) {
	f.recordedFlags.register(command)
	command.Flags().BoolVar(&f.streak, "streak", false, "take the streak that ends with that run, if it passes the gate")
}

func (f *subjectFlags) given() bool { return f.streak || f.run != 0 || f.asOf != "" }

// draft returns the record of what the flags pick.
func (f *subjectFlags) draft(
	ctx context.Context,
	request reconcile.Request,
	h *history.History,
) (*signoff.SignOff, error) {
	which, err := f.selector(request)
	if err != nil {
		return nil, err
	}
	run, err := h.Find(which)
	if err != nil {
		return nil, err
	}
	if f.streak {
		return signoff.OfStreak(ctx, h, run)
	}
	return signoff.OfRun(ctx, h, run)
}

func signPrepareCommand() *cobra.Command {
	var subject subjectFlags
	var by stampFlags
	command := &cobra.Command{
		Use:   "prepare JOB",
		Short: "Sign a run or a streak as its preparer",
		Long: `Sign the latest run, or with --streak the streak that ends with it. Someone else then
reviews it. To read the document first, give the same flags to tieout sign show.`,
		Args: atMost(1),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			return subject.withBook(ctx, args, func(request reconcile.Request, book *signoff.Book) error {
				s, err := subject.draft(ctx, request, book.History)
				if err == nil {
					err = book.Prepare(ctx, s, by.signer())
				}
				if err != nil {
					return err
				}
				printSigned("Prepared", s)
				sayf("A second person reads it with tieout sign show %s %d, and signs with tieout sign review %[1]s %d.\n",
					words.Printable(s.Job), s.Number)
				return nil
			})
		},
	}
	subject.register(command)
	by.register(command)
	return command
}

// printSigned says what someone has put their name to, with all that is unusual about it.
func printSigned(did string, s *signoff.SignOff) {
	sayf("%s %s, for %s.\n", did, s, s.Subject())
	if day := s.Days[0]; !s.OfStreak() && day.Remarks != nil {
		say("  " + strings.Join(day.Remarks, "; "))
	}
	for _, caveat := range s.Caveats {
		say("  " + caveat.Label + ": " + caveat.Text)
	}
}

func signReviewCommand() *cobra.Command {
	var by stampFlags
	command := &cobra.Command{
		Use:   "review JOB NUMBER",
		Short: "Sign as the reviewer what someone else prepared",
		Args:  cobra.MatchAll(needs(2), atMost(2)),
		RunE: func(command *cobra.Command, args []string) error {
			return withSignOff(command.Context(), args, func(book *signoff.Book, s *signoff.SignOff) error {
				err := book.Review(command.Context(), s, by.signer())
				if err == nil {
					printSigned("Reviewed", s)
				}
				return err
			})
		},
	}
	by.register(command)
	return command
}

// withPicked calls use with the sign-off that JOB [NUMBER] names, or with a draft of what the flags pick.
func (f *subjectFlags) withPicked(
	ctx context.Context,
	args []string,
	use func(*signoff.Book, *signoff.SignOff) error,
) error {
	subject, number, err := cutNumber(args)
	if err != nil {
		return err
	}
	if number != 0 && f.given() {
		return errors.New("give the number of a sign-off, or pick runs with --as-of, --run and --streak, but not both")
	}
	return f.withBook(ctx, subject, func(request reconcile.Request, book *signoff.Book) error {
		s, err := book.Find(number)
		if f.given() || number == 0 && len(book.All) == 0 {
			if s, err = f.draft(ctx, request, book.History); err == nil {
				s = book.Instead(s)
			}
		}
		if err != nil {
			return err
		}
		return use(book, s)
	})
}

func signShowCommand() *cobra.Command {
	var subject subjectFlags
	var out outputFlags
	command := &cobra.Command{
		Use:   "show JOB [NUMBER]",
		Short: "Write the sign-off document, and say whether it stands",
		Long: `Write the document of a sign-off, by default the latest. --as-of, --run and --streak pick
runs instead, and give a draft if nobody has signed those.

Exit status: 0 it is signed by both and stands, 1 it is not, 2 error.`,
		Example: `  tieout sign show pipeline --streak -o sign-off.pdf && ./cut-over.sh`,
		Args:    atMost(2),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			return subject.withPicked(ctx, args, func(book *signoff.Book, s *signoff.SignOff) error {
				now := book.Status(s)
				document, err := reports.SignOff(ctx, book.History, s, now)
				if err == nil {
					err = out.writeAndTell(ctx, book.Job, document)
				}
				if err == nil && s.State(now.Void) != signoff.Signed {
					return errOpen
				}
				return err
			})
		},
	}
	subject.register(command)
	out.register(command, reports.Formats)
	return command
}

func signListCommand() *cobra.Command {
	var out outputFlags
	command := &cobra.Command{
		Use:   "list JOB",
		Short: "List the sign-offs, and how each stands",
		Args:  atMost(1),
		RunE: func(command *cobra.Command, args []string) error {
			return new(readingFlags).withBook(command.Context(), args, func(_ reconcile.Request, book *signoff.Book) error {
				if len(book.All) == 0 {
					tellNote("nothing has been signed; start with tieout sign prepare")
				}
				return out.writeReport(command.Context(), book.History, reports.SignOffs(book))
			})
		},
	}
	out.register(command, reports.Formats)
	return command
}

func signWithdrawCommand() *cobra.Command {
	var author, reason string
	command := &cobra.Command{
		Use:   "withdraw JOB NUMBER --reason TEXT",
		Short: "Void a sign-off for good, as a reviewer who does not agree would",
		Args:  cobra.MatchAll(needs(2), atMost(2)),
		RunE: func(command *cobra.Command, args []string) error {
			if strings.TrimSpace(reason) == "" {
				return errors.New("say why with --reason")
			}
			return withSignOff(command.Context(), args, func(book *signoff.Book, s *signoff.SignOff) error {
				err := book.Withdraw(command.Context(), s, newSession(author).Author, reason)
				if err == nil {
					sayf("Withdrew %s, for %s.\n", s, s.Subject())
				}
				return err
			})
		},
	}
	command.Flags().StringVar(&reason, "reason", "", "`TEXT` that says why")
	command.Flags().StringVar(&author, "author", "", authorHelp)
	return command
}
