package parallel

import (
	"errors"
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
