package sqldb

import (
	"context"
	"database/sql/driver"
	"fmt"
	"sync"
	"time"
)

// link is what is known of the way to a server.
type link struct {
	sync.Mutex
	rate float64
}

// Rate measures how many bytes a second PostgreSQL can send here. The Conns of a pool do that once.
func (c *Conn) Rate(ctx context.Context) (rate float64, err error) {
	if c.shared == nil {
		return c.measureRate(ctx)
	}
	known := &c.shared.link
	known.Lock()
	defer known.Unlock()
	if known.rate == 0 {
		known.rate, err = c.measureRate(ctx)
	}
	return known.rate, err
}

// probeStatement reads no table. Each row is 64 KiB that a compressing tunnel shrinks about as it does data.
const probeStatement = `SELECT block FROM generate_series(1, %d),
	(SELECT string_agg(md5(i::text), '') FROM generate_series(1, 2048) i) b (block)`

// measureRate fetches more and more until that takes long enough to tell, since a connection starts slowly.
func (c *Conn) measureRate(ctx context.Context) (rate float64, _ error) {
	const enough = 150 * time.Millisecond
	for _, rows := range []int{2, 8, 32, 128} {
		var got arrivals
		if err := c.Query(ctx, fmt.Sprintf(probeStatement, rows), nil, &got); err != nil {
			return 0, err
		}
		took := max(got.last.Sub(got.first), time.Microsecond)
		rate = float64(got.bytes) / took.Seconds()
		if took > enough {
			break
		}
	}
	return rate, nil
}

// arrivals counts the bytes that come after the first row, so that the wait for that does not count.
type arrivals struct {
	first, last time.Time
	bytes       int
}

func (*arrivals) Columns([]Column) error      { return nil }
func (*arrivals) Values([]driver.Value) error { return nil }

func (a *arrivals) Text(row [][]byte) error {
	a.last = time.Now()
	if a.first.IsZero() {
		a.first = a.last
	} else {
		a.bytes += len(row[0])
	}
	return nil
}
