package screen

import (
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/theme"
)

// WithOpenness adds to a remark that a verdict, as it was typed, explains nothing, if that is so.
func WithOpenness(remark draw.Line, verdict string, allowed *suppress.Allowed) draw.Line {
	if name := suppress.VerdictName(verdict); allowed.Has(name) && allowed.LeavesOpen(name) {
		return remark.Add(theme.Warning, " It stays open, with this note.")
	}
	return remark
}

// Tagged tells that some differences got a verdict.
func Tagged(n int, verdict string, j *job.Job) string {
	text := "Tagged " + words.Count(n, "difference") + " " + verdict
	if j.Allowed.LeavesOpen(verdict) {
		return text + words.Pick(n, "; it stays open.", "; they stay open.")
	}
	if j.Approval.Required() {
		return text + "; it waits for approval."
	}
	return text + "."
}
