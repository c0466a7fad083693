package pushdown

import (
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/sources/database"
)

// Choice says whether a plan is better than reading every row.
type Choice struct {
	Push bool
	// Reason follows "because". It is empty for Trino, which is always pushed down.
	Reason string
}

const (
	// Tables below smallTables arrive in the time that the plan's statements take to go back and forth.
	smallTables = 1 << 20
	// Those above hugeTables are not brought here unless they fit in memory. They might not fit on disk.
	hugeTables = 4 << 30
	// The seconds that PostgreSQL takes over a plan for each cell, each byte, and each cell of text besides.
	secondsForCell, secondsForByte, secondsForText = 300e-9, 8e-9, 2e-6
)

// estimate is what each way would cost.
type estimate struct {
	// bytes are those of all rows, and seconds what the server would take over the plan.
	bytes, seconds float64
}

func (p *Plan) estimate(ctx context.Context) (all estimate, _ error) {
	for s, member := range p.server.Members {
		rows, bytes, err := p.server.Estimate(ctx, member)
		if err != nil {
			return all, err
		}
		forRow := float64(len(member.Fields))*secondsForCell + float64(len(p.newCensus(s).text))*secondsForText
		all.bytes += bytes
		all.seconds += rows*forRow + bytes*secondsForByte
	}
	return all, nil
}

// Choose goes by the tables' estimated size and by the link's measured rate.
func (p *Plan) Choose(ctx context.Context) (Choice, error) {
	// Trino spreads the work over its nodes, but sends all rows through one.
	if p.sql == sqldb.Trino {
		return Choice{Push: true}, nil
	}
	size, err := p.estimate(ctx)
	var choice Choice
	if err == nil {
		choice, err = choose(size, func() (float64, error) { return p.server.Rate(ctx) })
	}
	if sqldb.Refused(err) || errors.Is(err, database.ErrNoEstimate) {
		return Choice{Push: true, Reason: "it could not tell how long sending them all would take"}, nil
	}
	return choice, err
}

func choose(size estimate, measure func() (bytesPerSecond float64, _ error)) (Choice, error) {
	bytes := min(size.bytes, 1<<60)
	amount := humanize.Bytes(uint64(bytes))
	switch {
	case bytes < smallTables:
		return Choice{Reason: "the tables are small"}, nil
	case bytes > hugeTables && scratch.Shares(int64(bytes)) > 1:
		return Choice{Push: true, Reason: "the tables have about " + amount + ", which is more than the memory budget"}, nil
	}
	rate, err := measure()
	if err != nil {
		return Choice{}, err
	}
	push := bytes/rate > size.seconds
	pace := "fast enough"
	if push {
		pace = "too slow"
	}
	const reason = "the link is %s (%s/s) to send tables of about %s"
	return Choice{Push: push, Reason: fmt.Sprintf(reason, pace, humanize.Bytes(uint64(rate)), amount)}, nil
}
