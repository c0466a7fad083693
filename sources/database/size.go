package database

import (
	"context"
	"errors"
	"strconv"

	"github.com/tieout-dev/tieout/internal/words"
)

// ErrNoEstimate means that a server's plans are not as PostgreSQL writes them.
var ErrNoEstimate = errors.New("its plans give no size")

var planEstimate = words.Pattern(`\(cost=\S+ rows=(\d+) width=(\d+)\)$`)

// Estimate returns how many rows PostgreSQL's planner expects of a member, and about
// how many bytes it takes to send them. It runs nothing.
func (s *Server) Estimate(ctx context.Context, m *Member) (rows, bytes float64, _ error) {
	plan, err := s.Texts(ctx, "EXPLAIN SELECT * FROM "+m.From)
	if err != nil {
		return 0, 0, err
	}
	var top []string
	if len(plan) > 0 {
		top = planEstimate().FindStringSubmatch(plan[0][0])
	}
	if top == nil {
		return 0, 0, ErrNoEstimate
	}
	// Both are digits.
	rows, _ = strconv.ParseFloat(top[1], 64)
	width, _ := strconv.ParseFloat(top[2], 64)
	// Each row and each cell is sent with its length.
	const rowOverhead, cellOverhead = 7, 4
	return rows, rows * (width + float64(rowOverhead+cellOverhead*len(m.Names))), nil
}
