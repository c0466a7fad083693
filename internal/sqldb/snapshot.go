package sqldb

import (
	"context"
	"errors"
	"fmt"

	"github.com/tieout-dev/tieout/internal/words"
)

// A pooled session of PostgreSQL or MySQL goes back to a savepoint after each statement. That undoes a failure,
// and frees the locks, which thousands of tables would run out of, and behind which a change of schema would queue.
const (
	savepoint       = "SAVEPOINT tieout"
	backToSavepoint = "ROLLBACK TO SAVEPOINT tieout"
)

var errSnapshotGone = errors.New("the transaction has ended")

// settler is a session that, in a pool, can keep its snapshot through a statement that fails.
type settler interface {
	session
	// settle readies it for the next statement. It fails if the snapshot is gone.
	settle(ctx context.Context) error
}

// runAndSettle runs a query, and makes its session the Conn's again unless that is lost.
func (c *Conn) runAndSettle(ctx context.Context, running settler, query func() error) error {
	ended := make(chan struct{})
	err := await(ctx, cancelGrace, query, func() { close(ended) })
	if err != nil {
		select {
		case <-ended:
		default: // the driver is stuck
			go func() {
				<-ended
				hangUp(running)
			}()
			return err
		}
	}
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), defaultConnectTimeout)
	defer cancel()
	if await(limited, 0, func() error { return running.settle(limited) }, running.close) == nil {
		c.session = running
	}
	return err
}

// Late reports whether a pool ran some statement of the Conn's in a later snapshot than
// its first, because the connections that held that one were lost. Trino has none to lose.
func (c *Conn) Late() bool { return c.late && c.Dialect != Trino }

// postgresRewritten finds a table, or a part of it, whose rows are now in another file than the
// snapshot knows. to_regclass and pg_relation_filenode go by the present, and pg_class by the snapshot.
const postgresRewritten = `WITH RECURSIVE parts(part) AS (
		SELECT to_regclass($1::text)::oid UNION ALL SELECT inhrelid FROM pg_inherits JOIN parts ON inhparent = part)
	SELECT 1 FROM parts WHERE NOT EXISTS (
		SELECT FROM pg_class WHERE oid = part AND relfilenode IN (0, pg_relation_filenode(part)))`

// CheckUnspoilt fails if a table that a pool's Conn has read was truncated or rewritten since the
// snapshot began. PostgreSQL shows such a table as empty, and two of them would agree.
func (c *Conn) CheckUnspoilt(ctx context.Context, quoted string) error {
	if c.shared == nil || c.Dialect != Postgres {
		return nil
	}
	rows, err := c.list(ctx, postgresRewritten, quoted)
	switch {
	case hasFault(err, badQuery, denied, noTable):
		return nil // the server only speaks PostgreSQL's protocol, or hides its catalogue
	case len(rows) > 0:
		return fmt.Errorf("%s: the table %s was truncated or rewritten while the tables were being read; run again",
			c.Name, words.Printable(quoted))
	}
	return err
}
