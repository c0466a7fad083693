// Package quietterm keeps Bubble Tea from questioning the terminal at start-up.
//
// Bubble Tea's init asks for the background colour, and waits five seconds on a
// terminal that never answers, whatever the command. It does not ask a dumb
// terminal. This package imports only os, so it is initialised first.
package quietterm

import "os"

var term, wasSet = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") }

// Restore gives TERM its real value back. Call it first thing in main.
func Restore() {
	if wasSet {
		_ = os.Setenv("TERM", term)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
