package parallel

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
)

// Guard runs work, and turns the fault of touching a mapped file that has been
// cut short into an error.
func Guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = errFault
		default:
			panic(cause)
		}
	}()
	return work()
}

// errFault stands in when a file cannot be read and does not say why.
var errFault = errors.New("a file became unreadable while it was being read; check its disk or share and run again")

type containedKey struct{}

// Contain runs work on data that only tieout should have written, and that anyone may have. It turns
// a panic into an error, and so do the tasks that are shared out under its context.
func Contain(ctx context.Context, work func(context.Context) error) error {
	return contain(func() error { return work(context.WithValue(ctx, containedKey{}, true)) })
}

func contain(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it is not as tieout writes it (%v)", cause)
		}
	}()
	return Guard(work)
}
