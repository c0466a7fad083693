package suppress

import "github.com/tieout-dev/tieout/compare"

// Status is the result in one word.
type Status string

// The statuses.
const (
	Match     Status = "match"
	Explained Status = "explained"
	Differ    Status = "differ"
	// Empty says that no source had a row, which proves nothing.
	Empty Status = "empty"
	// Failed says of many tables that one could not be compared.
	Failed Status = "error"
)

// Clean reports whether rows were compared and nothing is open.
func (s Status) Clean() bool { return s == Match || s == Explained }

func statusOf(r *compare.Result, o *Outcome) Status {
	switch {
	case r.Empty() && !r.LacksTable():
		return Empty
	case o.Open > 0:
		return Differ
	case o.Explained > 0:
		return Explained
	}
	return Match
}
