package atomicfile

import (
	"os"
	"time"
)

// renameWait is how long a reader, such as a virus scanner, gets to close a file.
const renameWait = 10 * time.Second

// rename waits for the readers of a file, on a system where they keep it from being replaced.
func rename(from, to string) error {
	return retry(renameWait, inUse, func() error { return os.Rename(from, to) })
}

// retry calls try until its error is not a passing one, or it has waited long enough.
func retry(wait time.Duration, passing func(error) bool, try func() error) error {
	deadline := time.Now().Add(wait)
	for pause := time.Millisecond; ; pause = min(2*pause, wait/50) {
		err := try()
		if !passing(err) || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}
