// Package parallel shares work among the cores. The work may touch mapped files.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Workers is how many goroutines keep every core busy.
func Workers() int { return runtime.GOMAXPROCS(0) }

// Share does n tasks on all cores, starting them in order, and stops at the first
// error. Each worker has a number below Workers, by which it can keep its own state.
func Share(ctx context.Context, n int, do func(ctx context.Context, worker, task int) error) error {
	var taken atomic.Int64
	return Together(ctx, min(n, Workers()), func(ctx context.Context, worker int) error {
		for ctx.Err() == nil {
			task := int(taken.Add(1)) - 1
			if task >= n {
				break
			}
			if err := do(ctx, worker, task); err != nil {
				return err
			}
		}
		return ctx.Err()
	})
}

// Together does n tasks at once, however few the cores, and returns the first
// error. It is for tasks that wait, or that divide their work themselves.
func Together(ctx context.Context, n int, do func(ctx context.Context, task int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for task := range n {
		group.Go(func() error {
			guard := Guard
			if ctx.Value(containedKey{}) != nil {
				guard = contain
			}
			return guard(func() error { return do(ctx, task) })
		})
	}
	return group.Wait()
}

// Each is Together for tasks that all run to their end. It returns the error of
// the earliest task that failed, so that the same input gives the same message.
func Each(n int, do func(task int) error) error {
	errs := make([]error, n)
	fault := Together(context.Background(), n, func(_ context.Context, task int) error {
		errs[task] = do(task)
		return nil
	})
	return cmp.Or(append(errs, fault)...)
}
