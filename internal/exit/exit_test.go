package exit

import (
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"
)

func TestSoonWaitsForHoldsAndRemovesLitter(t *testing.T) {
	folder := t.TempDir()
	Litter(folder)
	Before(func() { t.Error("a cleanup that was forgotten ran") })()
	var finished atomic.Bool
	release := Hold()
	time.AfterFunc(20*time.Millisecond, func() {
		if err := os.WriteFile(filepath.Join(folder, "draft"), nil, 0o600); err != nil {
			t.Error(err)
		}
		finished.Store(true)
		release()
	})
	Soon(time.Millisecond, func() {
		if _, err := os.Stat(folder); !finished.Load() || err == nil {
			t.Errorf("at the end, the held step has finished: %t; the litter: %v", finished.Load(), err)
		}
	})
}
