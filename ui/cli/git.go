package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
)

var gitMode = words.Pattern(`^([0-7]{6}|\.)$`)

// isExternalDiff reports whether the arguments are git's for an external diff: the path, then
// the file, hash and mode of each version, and two more if it was renamed.
func isExternalDiff(args []string) bool {
	return job.InGitDiff() && (len(args) == 7 || len(args) == 9) &&
		gitMode().MatchString(args[3]) && gitMode().MatchString(args[6])
}

// fromGit returns the sources among the arguments, if git gave them. An empty file is then one that
// has no rows yet. Anywhere else it is a failed delivery, and an error.
func fromGit(args []string) []string {
	if isExternalDiff(args) {
		args = []string{args[1], args[4]}
	}
	if !job.InGitDiff() || len(args) != 2 {
		return args
	}
	args = slices.Clone(args)
	for i, path := range args {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() == 0 {
			args[i] = os.DevNull
		}
	}
	return args
}

// onlyShownToGit reports whether the exit status goes to a git that takes 0 for "shown", not for
// "the same", and that would stop at the first file with any other.
func onlyShownToGit(args []string) bool {
	trust := strings.ToLower(os.Getenv("GIT_EXTERNAL_DIFF_TRUST_EXIT_CODE"))
	return isExternalDiff(args) && os.Getenv("GIT_EXTERNAL_DIFF") != "" &&
		slices.Contains([]string{"", "0", "false", "no", "off"}, trust)
}
