package ui

import (
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/ui/screen"
)

// mostCopied is about the most bytes that terminals take onto the clipboard.
const mostCopied = 74_000

// Copy implements screen.Host. It goes through the terminal (OSC 52), so it works over SSH.
func (m *model) Copy(what string, rows [][]string) {
	lines := make([]string, len(rows))
	for i, row := range rows {
		for c, cell := range row {
			// Pasted into a spreadsheet, text must stay text.
			row[c] = words.Printable(cell)
			quoted := strings.HasPrefix(strings.TrimSpace(cell), `"`) // it would lose its quotes, and then run
			if quoted || output.FormulaLike([]byte(cell)) {
				row[c] = "'" + row[c]
			}
		}
		lines[i] = strings.Join(row, "\t")
	}
	text := strings.Join(lines, "\n")
	if len(text) > mostCopied {
		m.Say(screen.TooMuchToCopy)
		return
	}
	if _, err := io.WriteString(m.terminal, ansi.SetSystemClipboard(text)); err != nil {
		m.fail(err)
		return
	}
	m.Say("Copied " + what + ".")
}
