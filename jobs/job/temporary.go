package job

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources"
)

var (
	// Git writes an old version into a folder of its own, and with --dir-diff all of them into two.
	inGitsFolder = words.Pattern(`/git-blob-\w{6}/[^/]+$|/git-difftool\.\w{6}/(left|right)(/|$)`)
	// Before version 2.37 it put a prefix on the file's name instead.
	withGitsPrefix = words.Pattern(`^[[:alnum:]]{6}_`)
)

// InGitDiff reports whether git started this program to show how one file has changed.
func InGitDiff() bool { return os.Getenv("GIT_DIFF_PATH_TOTAL") != "" }

// madeByGit reports whether git deletes a path once its diff is shown.
func madeByGit(path string) bool {
	absolute, _ := filepath.Abs(path)
	inTemp := filepath.Dir(path) == filepath.Clean(os.TempDir())
	return inGitsFolder().MatchString(filepath.ToSlash(absolute)) ||
		InGitDiff() && inTemp && withGitsPrefix().MatchString(filepath.Base(path))
}

// CheckLasting fails if some source will be gone before a job for it could be used.
func (j *Job) CheckLasting() error {
	for _, source := range j.Sources {
		for _, path := range source.Given {
			var what string
			switch {
			case sources.IsAbsent(path):
				what = "no file"
			case !sources.IsURL(path) && madeByGit(path):
				what = "a temporary copy that git is about to delete"
			default:
				continue
			}
			return fmt.Errorf("source %s is %s, so no job is saved to keep tags or settings; "+
				"export the result, or compare files that stay", words.Quote(source.Name), what)
		}
	}
	return nil
}
