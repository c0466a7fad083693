package tableset

import (
	"sync"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/jobs/job"
)

// growth is how much memory a byte of input may take: packed formats unfold about eight times, and
// a pass needs four times its rows.
const growth = 32

// room keeps the tables that are compared side by side within one memory budget. A comparison
// plans as if it had all of it, so one that may need more than its core's share runs alone.
type room struct{ sync.RWMutex }

// enter waits until a table may be compared.
func (r *room) enter(pair *job.Pair) (leave func()) {
	var size int64
	for _, location := range pair.Locations {
		size += location.Size
	}
	if scratch.Shares(growth*size*int64(parallel.Workers())) > 1 {
		r.Lock()
		return r.Unlock
	}
	r.RLock()
	return r.RUnlock
}
