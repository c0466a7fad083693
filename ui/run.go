// Package ui is the workbench: the screens on which an analyst reviews a result.
//
// The root model here owns the size, the tabs, dialogs, the status line and the
// queue of edits. Each screen is a package that implements screen.Screen.
package ui

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"
	"golang.org/x/term"

	"github.com/tieout-dev/tieout/internal/exit"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/sources/input"
	"github.com/tieout-dev/tieout/ui/theme"
)

// Run opens the workbench and returns the set as the analyst left it (nil if they left before it had loaded).
// Background work may still be reading then, so the session is for the end of the process to close.
func Run(ctx context.Context, session *review.Session, request reconcile.Request) (*tableset.Set, error) {
	j, err := request.Effective()
	if err != nil {
		return nil, err
	}
	for _, source := range j.Sources {
		if slices.Contains(source.Given, input.Stdin) && term.IsTerminal(int(os.Stdin.Fd())) {
			return nil, fmt.Errorf("source %s is standard input, but nothing is piped to it; pipe a table in, or give a file",
				words.Quote(source.Name))
		}
	}
	return run(ctx, session, request, nil)
}

// Start is Run from the start screen. If nothing was chosen, the set is nil and so is the error.
func Start(ctx context.Context, session *review.Session, resolve Resolver) (*tableset.Set, error) {
	return run(ctx, session, reconcile.Request{}, resolve)
}

func run(
	ctx context.Context,
	session *review.Session,
	request reconcile.Request,
	resolve Resolver,
) (*tableset.Set, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	defer exit.Hold()() // it has the terminal to restore, and perhaps edits to save
	m := newModel(ctx, session, request, theme.Detect(os.Stdout), os.Stdout)
	if resolve != nil {
		m.startWith(resolve)
	}
	// Bubble Tea opens the terminal itself when standard input is something else.
	// Its own handling of signals would drop the edits that wait to be saved.
	program := tea.NewProgram(
		m,
		tea.WithAltScreen(),
		tea.WithMouseCellMotion(),
		tea.WithoutSignalHandler(),
		tea.WithFPS(120),
	)
	defer context.AfterFunc(ctx, func() { program.Send(finished(m.quit)) })()

	_, err := program.Run()
	stop()
	m.writing.Lock() // if the terminal failed, a write may still be going on
	defer m.writing.Unlock()
	if m.fatal == nil && m.status.failure != nil {
		// A q typed ahead can close the screen before its last error was seen.
		fmt.Fprintln(os.Stderr, "tieout:", words.Printable(m.status.failure.Error()))
	}
	return m.everything(), cmp.Or(m.fatal, err)
}
