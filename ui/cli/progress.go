package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

const (
	// patience is how long a command may print nothing before someone wonders.
	patience       = 700 * time.Millisecond
	redrawInterval = 200 * time.Millisecond
)

// progressLine tells what a command is doing, on the last line of standard error. It lasts as long as
// the command, so that no stretch of work goes untold. Whatever else is printed must go through it.
type progressLine struct {
	progress atomic.Pointer[table.Progress]

	mu sync.Mutex
	// shown is set while the line is on the screen, and off once something else has the terminal.
	shown, off bool
	// printed is when the command last printed something, and midLine says that this did not end a line.
	printed time.Time
	midLine bool
}

// meter is the line of this process, which has one terminal.
var meter progressLine

// results and messages are standard output and standard error.
var results, messages = beneath{os.Stdout}, beneath{os.Stderr}

// doing names the work that begins, and returns what is to count it.
func doing(stage string) *table.Progress { return follow(stage, new(table.Progress)) }

// follow is doing for work that has its own counter.
func follow(stage string, progress *table.Progress) *table.Progress {
	progress.Begin(stage)
	meter.progress.Store(progress)
	return progress
}

// start keeps the line up to date, if there is a terminal for it, until stop is called.
func (l *progressLine) start() {
	if !isTerminal(os.Stderr) || os.Getenv("TERM") == "dumb" {
		return
	}
	started := time.Now()
	l.printed = started
	go func() {
		for now := range time.Tick(redrawInterval) {
			if !l.draw(now.Sub(started)) {
				return
			}
		}
	}()
}

// stop clears the line for good.
func (l *progressLine) stop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.clear()
	l.off = true
}

// draw reports whether there is more to draw later.
func (l *progressLine) draw(elapsed time.Duration) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.off || l.midLine || time.Since(l.printed) < patience {
		return !l.off
	}
	text := describeProgress(l.progress.Load(), elapsed)
	// A line that wrapped could not be cleared.
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 1 {
		text = ansi.Truncate(text, width-1, "…")
	}
	fmt.Fprint(os.Stderr, "\r", text, ansi.EraseLineRight)
	l.shown = true
	return true
}

func describeProgress(progress *table.Progress, elapsed time.Duration) string {
	text := words.Printable(cmp.Or(progress.Stage(), "working")) + ": "
	if megabytes := progress.Megabytes(); megabytes != "" {
		text += megabytes + ", "
	}
	return text + elapsed.Round(time.Second).String()
}

func (l *progressLine) clear() {
	if l.shown {
		fmt.Fprint(os.Stderr, "\r", ansi.EraseLineRight)
		l.shown = false
	}
}

// beneath writes to a standard stream, and keeps the progress line out of the way.
type beneath struct {
	file *os.File
}

func (b beneath) Write(data []byte) (int, error) {
	meter.mu.Lock()
	defer meter.mu.Unlock()
	meter.clear()
	n, err := b.file.Write(data)
	meter.printed = time.Now()
	if n > 0 {
		meter.midLine = data[n-1] != '\n'
	}
	return n, err
}

// resultStream is standard output, for a result that may be long. A file does not get in the line's way.
// What reads a pipe, such as a pager, may have the terminal from then on.
func resultStream() io.Writer {
	if info, err := os.Stdout.Stat(); err == nil && info.Mode().IsRegular() {
		return doing("writing").Counting(os.Stdout)
	}
	meter.stop()
	return os.Stdout
}
