package approvals

import (
	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/screen"
)

// row is a line of the list: one item, or the entries of one tag that stand alike.
type row []*audit.Item

// decision is equal for the entries that share a row. Its first entry then speaks for them all.
type decision struct {
	tag         suppress.Tag
	state       approval.State
	standing    string
	unsubmitted bool
}

func decisionOf(item *audit.Item) decision {
	return decision{item.Entry.Tag(), item.State, item.Describe(), item.Unsubmitted()}
}

// byDecision gives the entries of each decision one row, and every other item its own.
func byDecision(items []*audit.Item) (rows []row) {
	places := map[decision]int{}
	for _, item := range items {
		if item.Entry != nil {
			own := decisionOf(item)
			if at, known := places[own]; known {
				rows[at] = append(rows[at], item)
				continue
			}
			places[own] = len(rows)
		}
		rows = append(rows, row{item})
	}
	return rows
}

// entriesOf gives each entry of a tag its own row.
func entriesOf(tag suppress.Tag, items []*audit.Item) (rows []row) {
	for _, item := range items {
		if item.Entry != nil && item.Entry.Tag() == tag {
			rows = append(rows, row{item})
		}
	}
	return rows
}

func (r row) several() bool { return len(r) > 1 }

// entries is empty unless the row is of suppressions.
func (r row) entries() (entries []*suppress.Entry) {
	for _, item := range r {
		if item.Entry != nil {
			entries = append(entries, item.Entry)
		}
	}
	return entries
}

// subject says what a row is about, and of what kind it is unless that is the usual.
func (r row) subject() string {
	switch first := r[0]; {
	case r.several():
		return screen.CoverOf(r.entries())
	case first.Entry != nil:
		return first.About
	default:
		return first.Kind + ": " + first.About
	}
}
