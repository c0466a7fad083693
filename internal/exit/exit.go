// Package exit ends the process when an interrupt finds it at work that is slow to notice, such as a
// long sort. What is stored survives a kill at any moment, so all that this must see to is
// litter, and the few steps that are better finished than cut short.
package exit

import (
	"os"
	"sync"
	"time"
)

var (
	mu sync.Mutex
	// holds counts the steps that are under way, and released is when one last ended.
	holds    int
	released time.Time
	cleanups = map[*func()]bool{}
)

// Hold keeps Soon from ending the process until it is released.
func Hold() (release func()) {
	mu.Lock()
	defer mu.Unlock()
	holds++
	return func() {
		mu.Lock()
		defer mu.Unlock()
		holds--
		released = time.Now()
	}
}

// Before has Soon clean something up, unless that is forgotten by then.
func Before(cleanup func()) (forget func()) {
	mu.Lock()
	defer mu.Unlock()
	cleanups[&cleanup] = true
	return func() {
		mu.Lock()
		defer mu.Unlock()
		delete(cleanups, &cleanup)
	}
}

// Litter has a file or a folder removed, by Soon or by the function that it returns.
func Litter(path string) (remove func()) {
	removeAll := func() { _ = os.RemoveAll(path) } // what is left does no harm
	forget := Before(removeAll)
	return func() {
		removeAll()
		forget()
	}
}

// Soon gives the process some time to end by itself, counted from the end of any hold. Then it
// cleans up and calls end, which must not return.
func Soon(grace time.Duration, end func()) {
	time.Sleep(grace)
	mu.Lock()
	for holds > 0 || time.Since(released) < grace {
		wait := grace
		if holds == 0 {
			wait -= time.Since(released)
		}
		mu.Unlock()
		time.Sleep(wait)
		mu.Lock()
	}
	defer mu.Unlock()
	for cleanup := range cleanups {
		(*cleanup)()
	}
	end()
}
