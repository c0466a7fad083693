package cli

import (
	"io"
	"os"

	"golang.org/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/tieout-dev/tieout/internal/words"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func terminalWidth() int {
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
		return width
	}
	return 120
}

func useColour() bool {
	return isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// standardOutput returns where results go. On a terminal, control characters in
// data are drawn as symbols, whatever the format.
func standardOutput() io.Writer {
	if !isTerminal(os.Stdout) {
		return resultStream()
	}
	return transform.NewWriter(results, runes.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return r
		}
		return words.PrintableRune(r)
	}))
}
