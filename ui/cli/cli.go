// Package cli is the command line: a file per command, and the exit statuses.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tieout-dev/tieout/internal/exit"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/words"
)

// Exit statuses. Scripts tell "there are differences" from "the run failed" by them.
const (
	exitClean = 0
	exitOpen  = 1
	exitError = 2
)

// errOpen ends a command that worked, and found something that needs attention.
var errOpen = errors.New("something is open")

// Main runs the command line and returns its exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	defer context.AfterFunc(ctx, func() {
		stop() // so that a second signal ends the process at once
		exit.Soon(windingDown, abandon)
	})()

	// A closed pipe becomes an error of the write, so the exit status stays one of ours.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	meter.start()
	defer meter.stop()

	root := Command()
	root.SetArgs(joinSwitches(args))
	var failed *fs.PathError
	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return exitClean
	case errors.Is(err, errOpen) && onlyShownToGit(command.Flags().Args()):
		return exitClean
	case errors.Is(err, errOpen):
		return exitOpen
	case ctx.Err() != nil:
		tell("interrupted")
	case errors.As(err, &failed) && failed.Path == os.Stdout.Name():
		tell(fmt.Sprintf("the output is incomplete, because standard output would take no more (%v)", failed.Err))
	default:
		tell(redact(err.Error(), args))
	}
	return exitError
}

// windingDown is how long a command may take to stop after an interrupt.
const windingDown = 600 * time.Millisecond

// abandon ends a command that has not stopped by itself, even if its message must wait behind a full pipe.
func abandon() {
	const forTheMessage = 100 * time.Millisecond
	time.AfterFunc(forTheMessage, func() { os.Exit(exitError) })
	tell("interrupted")
	os.Exit(exitError)
}

// redact hides the passwords in any arguments that a message quotes.
func redact(message string, args []string) string {
	for _, arg := range args {
		message = sqldb.HideQuoted(message, arg)
	}
	return message
}

// tell writes a message to standard error. It may quote data, so it is made safe.
func tell(message string) {
	fmt.Fprintln(messages, "tieout:", words.Printable(message))
}

// say prints a line of the result. It may quote data too.
func say(text string) { fmt.Fprintln(results, words.Printable(text)) }

// sayf prints a part of the result, as it is.
func sayf(format string, args ...any) { fmt.Fprintf(results, format, args...) }

func tellNotes(notes []note.Note) {
	for _, n := range notes {
		tellNote(n.String())
	}
}

func tellNote(text string) { fmt.Fprintln(messages, "note:", words.Printable(text)) }

// flagError adds the nearest flag to the error for an unknown one.
func flagError(command *cobra.Command, err error) error {
	var repeated repeatedFlag
	if errors.As(err, &repeated) {
		return repeated
	}
	remedy := fmt.Sprintf("see %s --help", command.CommandPath())
	var unknown *pflag.NotExistError
	if errors.As(err, &unknown) {
		var names []string
		command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		typed := unknown.GetSpecifiedName()
		if letters := unknown.GetSpecifiedShortnames(); letters != "" {
			typed = letters
		}
		if nearest, ok := words.Nearest(typed, names); ok {
			remedy = "did you mean --" + nearest + "?"
		} else if typed != unknown.GetSpecifiedName() {
			// What follows the letter may be a password, as in mysql's -p.
			err = fmt.Errorf("unknown flag: -%s", unknown.GetSpecifiedName())
		}
	}
	return fmt.Errorf("%w; %s", err, remedy)
}

// needs checks that a command has at least n arguments.
func needs(n int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < n {
			_, wanted, _ := strings.Cut(command.Use, " ")
			return fmt.Errorf("%s needs %s; see %[1]s --help", command.CommandPath(), wanted)
		}
		return nil
	}
}

func commandNames(command *cobra.Command) []string {
	var names []string
	for _, sub := range command.Commands() {
		if sub.IsAvailableCommand() {
			names = append(names, sub.Name())
		}
	}
	return names
}

// runGroup runs a command that only has others under it.
func runGroup(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return command.Help()
	}
	remedy := words.Suggest(args[0], commandNames(command))
	return fmt.Errorf("%s has no command %s; %s", command.Name(), words.Quote(args[0]), remedy)
}
