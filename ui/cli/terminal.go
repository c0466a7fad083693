package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/tieout-dev/tieout/internal/table"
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

// showProgress keeps a line on standard error up to date, once the work has
// taken long enough for someone to wonder. The function it returns clears the line.
func showProgress(progress *table.Progress) (stop func()) {
	if !isTerminal(os.Stderr) || os.Getenv("TERM") == "dumb" {
		return func() {}
	}
	quit := make(chan struct{})
	done := make(chan struct{})
	go func() {
		defer close(done)
		wait := 700 * time.Millisecond
		start := time.Now()
		shown := false
		for {
			select {
			case <-quit:
				if shown {
					fmt.Fprint(os.Stderr, "\r\x1b[K")
				}
				return
			case <-time.After(wait):
				fmt.Fprintf(os.Stderr, "\r%s\x1b[K", describeProgress(progress, time.Since(start)))
				wait = 200 * time.Millisecond
				shown = true
			}
		}
	}()
	return func() {
		close(quit)
		<-done
	}
}

// describeProgress gives the time while the work is of a kind that has no measure.
func describeProgress(progress *table.Progress, elapsed time.Duration) string {
	read, expected := progress.Bytes()
	if read/1e6 >= expected/1e6 {
		return fmt.Sprintf("working: %.0f s", elapsed.Seconds())
	}
	return fmt.Sprintf("reading: %s of %s MB", words.Number(read/1e6), words.Number(expected/1e6))
}

// standardOutput returns where results go. On a terminal, control characters in
// data are drawn as symbols, whatever the format.
func standardOutput() io.Writer {
	if !isTerminal(os.Stdout) {
		return os.Stdout
	}
	return transform.NewWriter(os.Stdout, runes.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return r
		}
		return words.PrintableRune(r)
	}))
}
