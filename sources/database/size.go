package database

import (
	"context"
	"errors"
	"strconv"

	"github.com/tieout-dev/tieout/internal/words"
)

// Size is what PostgreSQL's planner expects of some tables or queries.
type Size struct {
	Cells float64
	// Bytes is about what it takes to send them.
	Bytes float64
}

// ErrNoEstimate means that a server's plans are not as PostgreSQL writes them.
var ErrNoEstimate = errors.New("its plans give no size")

var planEstimate = words.Pattern(`\(cost=\S+ rows=(\d+) width=(\d+)\)$`)

// Estimate returns the size of all the members together, without running anything.
func (s *Server) Estimate(ctx context.Context) (size Size, _ error) {
	// Each row and each cell is sent with its length.
	const rowOverhead, cellOverhead = 7, 4
	for _, m := range s.Members {
		plan, err := s.Texts(ctx, "EXPLAIN SELECT * FROM "+m.From)
		if err != nil {
			return size, err
		}
		var top []string
		if len(plan) > 0 {
			top = planEstimate().FindStringSubmatch(plan[0][0])
		}
		if top == nil {
			return size, ErrNoEstimate
		}
		// Both are digits.
		rows, _ := strconv.ParseFloat(top[1], 64)
		width, _ := strconv.ParseFloat(top[2], 64)
		columns := float64(len(m.Names))
		size.Cells += rows * columns
		size.Bytes += rows * (width + rowOverhead + cellOverhead*columns)
	}
	return size, nil
}
