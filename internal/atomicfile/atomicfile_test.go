//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func create(t *testing.T, path string, mode fs.FileMode) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, nil, mode))
	must(t, os.Chmod(path, mode))
}

func accessOf(t *testing.T, path string) (mode fs.FileMode, group int) {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	group, _ = groupOf(info)
	return info.Mode().Perm(), group
}

func TestACopyIsNoMoreReadableThanItsOriginal(t *testing.T) {
	for _, test := range []struct {
		why                            string
		folder, original, before, want fs.FileMode
	}{
		{"a public feed changes nothing", 0o755, 0o444, 0o664, 0o664},
		{"a private feed", 0o755, 0o600, 0o664, 0o600},
		{"a team that may read the feed may still record", 0o755, 0o640, 0o664, 0o660},
		{"a feed in a private folder", 0o700, 0o644, 0o644, 0o600},
		{"a feed in the team's folder", 0o750, 0o644, 0o664, 0o660},
		{"nothing is ever opened up", 0o755, 0o666, 0o600, 0o600},
	} {
		t.Chdir(t.TempDir())
		create(t, "feeds/a.csv", test.original)
		create(t, "job/history", test.before)
		must(t, os.Chmod("feeds", test.folder))
		must(t, os.Symlink("../feeds/a.csv", "job/link.csv"))
		must(t, Restrict("job/history", "job/link.csv"))
		if got, _ := accessOf(t, "job/history"); got != test.want {
			t.Errorf("%s: got %o, want %o", test.why, got, test.want)
		}
	}
}

func TestACopyAndItsJournalTakeTheGroupOfTheOriginal(t *testing.T) {
	const team, another = 4242, 4243
	t.Chdir(t.TempDir())
	create(t, "feed", 0o640)
	create(t, "history", 0o664)
	if os.Chown("feed", -1, team) != nil {
		t.Skip("only root can give a file to any group")
	}
	must(t, Restrict("history", "feed"))
	if mode, group := accessOf(t, "history"); mode != 0o640 || group != team {
		t.Errorf("the history has the mode %o and the group %d", mode, group)
	}
	must(t, CreateLike("journal", "history"))
	if _, group := accessOf(t, "journal"); group != team {
		t.Errorf("the journal has the group %d", group)
	}
	must(t, os.Chown("feed", -1, another))
	must(t, Restrict("history", "feed"))
	if mode, _ := accessOf(t, "history"); mode != 0o600 {
		t.Errorf("with feeds of two groups, the history has the mode %o", mode)
	}
}

func TestALockIsOpenForWriting(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Chmod(".", 0o775))
	lock := NewLock("lock")
	must(t, lock.Lock())
	defer lock.Unlock() //nolint:errcheck // the folder goes too
	if mode, _ := accessOf(t, "lock"); mode != 0o664 {
		t.Errorf("the team cannot write to a lock of the mode %o", mode)
	}
	var file, open unix.Stat_t
	must(t, unix.Stat("lock", &file))
	for descriptor := range 256 {
		if unix.Fstat(descriptor, &open) != nil || open.Dev != file.Dev || open.Ino != file.Ino {
			continue
		}
		if flags, _ := unix.FcntlInt(uintptr(descriptor), unix.F_GETFL, 0); flags&unix.O_ACCMODE == unix.O_RDWR {
			return
		}
	}
	t.Error("NFS would refuse the lock")
}

func TestOnlyAPassingErrorIsRetried(t *testing.T) {
	busy := errors.New("in use")
	passing := func(err error) bool { return errors.Is(err, busy) }
	results := []error{busy, busy, fs.ErrNotExist, nil}
	err := retry(time.Hour, passing, func() error {
		next := results[0]
		results = results[1:]
		return next
	})
	if !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	if err := retry(0, passing, func() error { return busy }); !errors.Is(err, busy) {
		t.Errorf("a file that stays open gave %v", err)
	}
}

func TestPlacesAreFoundThroughLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	create(t, "real/inner/file", 0o644)
	must(t, os.Symlink("real/inner", "link"))
	if !SamePlace("link/new/file", "real/inner/new/file") || SamePlace("link/new", "real/new") {
		t.Error("a file that is yet to be written was misplaced")
	}
	if !Within("real", "link/new") || Within("link", "real/new") {
		t.Error("a folder was mistaken")
	}
}
