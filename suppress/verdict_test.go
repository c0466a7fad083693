package suppress_test

import (
	"testing"

	"github.com/tieout-dev/tieout/suppress"
)

func TestVerdictsThatSettleNothing(t *testing.T) {
	for want, verdicts := range map[bool][]string{
		true: {
			"open", "still open", "re-opened", "reopened", "unexplained", "not yet explained", "unresolved", "todo", "to do",
			"pending approval", "pending2", "investigate", "under investigation", "uninvestigated", "NO_PROOF",
		},
		false: {"known", "opening balance", "account opened", "spending", "depending on fx", "resolved", "due to fx"},
	} {
		for _, verdict := range verdicts {
			if got := suppress.Unsettled(suppress.VerdictName(verdict)); got != want {
				t.Errorf("%q leaves a difference open: %t, want %t", verdict, got, want)
			}
		}
	}
}
