package query

import (
	"context"
	"testing"
)

func TestAQueryIsInterruptedAfterItsFirstRowToo(t *testing.T) {
	const endless = "with recursive c(x) as (select 1 union all select x + 1 from c) select x from c where x = 1"
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := &session{}
	disconnect, err := s.connect(ctx)
	if err != nil {
		t.Fatal(err)
	}
	defer disconnect()
	rows, err := s.conn.QueryContext(t.Context(), endless)
	if err != nil || !rows.Next() {
		t.Fatal("there is no first row: ", err)
	}
	cancel()
	if rows.Next() || rows.Err() == nil {
		t.Fatal("the query ended without an error")
	}
}
