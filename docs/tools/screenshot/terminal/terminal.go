//go:build !windows

// Package terminal runs a program in a terminal that exists only in memory, for
// tests and for the pictures in the docs. Like some real ones, it answers no query.
package terminal

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/term"
)

// patience is how long a program may take to show something, on a busy machine.
const patience = time.Minute

// Terminal is a pseudo-terminal with a program in it.
type Terminal struct {
	command      *exec.Cmd
	outer, inner *os.File
	before       *term.State
	// changed has a value whenever the screen may have changed, and is closed after the last output.
	changed chan struct{}

	mu     sync.Mutex
	screen *vt.Emulator
	output strings.Builder
	modes  map[ansi.Mode]bool
}

// Start runs a command in a new terminal of a size. Close it when done.
func Start(command *exec.Cmd, width, height int) (t *Terminal, err error) {
	t = &Terminal{
		command: command,
		screen:  vt.NewEmulator(width, height),
		changed: make(chan struct{}, 1),
		modes:   map[ansi.Mode]bool{},
	}
	// With CI set, libraries take it that there is no terminal to ask.
	settings := []string{"TERM=xterm-256color", "CI=", "NO_COLOR=", "COLORTERM="}
	command.Env = slices.Concat(os.Environ(), settings, command.Env)
	if t.outer, t.inner, err = pty.Open(); err != nil {
		return nil, err
	}
	if t.before, err = term.GetState(int(t.inner.Fd())); err == nil {
		err = pty.Setsize(t.outer, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
	}
	if err == nil {
		command.Stdin = t.inner
		command.Stdout = t.inner
		command.Stderr = t.inner
		command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
		err = command.Start()
	}
	if err != nil {
		return nil, errors.Join(err, t.outer.Close(), t.inner.Close())
	}
	t.screen.SetCallbacks(vt.Callbacks{
		EnableMode:  func(mode ansi.Mode) { t.modes[mode] = true },
		DisableMode: func(mode ansi.Mode) { delete(t.modes, mode) },
	})
	go func() { _, _ = io.Copy(io.Discard, t.screen) }() // its answers go nowhere
	go t.read()
	return t, nil
}

func (t *Terminal) read() {
	defer close(t.changed)
	buf := make([]byte, 1<<16)
	for {
		n, err := t.outer.Read(buf)
		t.mu.Lock()
		t.output.Write(buf[:n])
		_, _ = t.screen.Write(buf[:n])
		t.mu.Unlock()
		select {
		case t.changed <- struct{}{}:
		default:
		}
		if err != nil {
			return
		}
	}
}

// Type sends keys.
func (t *Terminal) Type(keys string) error {
	_, err := t.outer.WriteString(keys)
	return err
}

// Look lets a function read the screen, which meanwhile holds still.
func (t *Terminal) Look(look func(*vt.Emulator)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	look(t.screen)
}

// Await waits until the screen shows a text. Runs of spaces count as one.
func (t *Terminal) Await(text string) error {
	deadline := time.After(patience)
	for open := true; ; {
		var shown string
		t.Look(func(screen *vt.Emulator) { shown = screen.String() })
		switch {
		case strings.Contains(strings.Join(strings.Fields(shown), " "), text):
			return nil
		case !open:
			return fmt.Errorf("the screen never showed %q:\n%s", text, shown)
		}
		select {
		case _, open = <-t.changed:
		case <-deadline:
			open = false
		}
	}
}

// Ending is what a program left behind.
type Ending struct {
	Status int
	// Output is every byte that it wrote.
	Output string
	// Faults are the ways in which the terminal is not as it was.
	Faults []string
}

// Wait waits for the program to end.
func (t *Terminal) Wait() Ending {
	defer time.AfterFunc(patience, func() { _ = t.command.Process.Kill() }).Stop()
	_ = t.command.Wait() // the status tells
	after, err := term.GetState(int(t.outer.Fd()))
	_ = t.inner.Close()
	for range t.changed { //nolint:revive // the rest of the output is awaited
	}
	ending := Ending{Status: t.command.ProcessState.ExitCode(), Output: t.output.String()}
	check := func(faulty bool, fault string) {
		if faulty {
			ending.Faults = append(ending.Faults, fault)
		}
	}
	check(err != nil || *after != *t.before, "the line settings are changed")
	check(t.screen.IsAltScreen(), "the alternate screen is on")
	check(t.screen.CursorHidden(), "the cursor is hidden")
	for mode := range t.modes {
		check(mode != ansi.ModeTextCursorEnable, fmt.Sprint("mode ", mode, " is on"))
	}
	return ending
}

// Close ends the program, if it still runs, and releases the terminal.
func (t *Terminal) Close() {
	if t.command.ProcessState == nil {
		_ = t.command.Process.Kill()
		t.Wait()
	}
	_ = t.outer.Close()
	if answers, ok := t.screen.InputPipe().(io.Closer); ok {
		_ = answers.Close()
	}
}
