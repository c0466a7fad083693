package screen

import (
	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/theme"
)

// WaitingSign stands for what waits for approval.
const WaitingSign = "◔"

// StandingSign draws the state of something that needs approval in one column.
func StandingSign(state approval.State) draw.Line {
	switch state {
	case approval.Approved:
		return draw.Text(theme.Good, "✓")
	case approval.Rejected:
		return draw.Text(theme.Bad, "✗")
	}
	return draw.Text(theme.Warning, WaitingSign)
}

// SignatureOf is Signature with all who had a hand in an entry.
func SignatureOf(entry *suppress.Entry) string {
	note := entry.Note
	note.Author = entry.By()
	if approver := entry.ApprovedBy(); approver != "" {
		return Signature(note) + ", approved by " + approver
	}
	return Signature(note)
}
