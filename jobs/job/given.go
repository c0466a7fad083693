package job

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/sources"
)

// isGlob reports whether a path from the command line stands for the files that
// match it. A file with the very name wins.
func isGlob(given string) bool {
	if !strings.ContainsAny(given, "*?") || sources.IsURL(given) {
		return false
	}
	_, err := os.Stat(given)
	return err != nil
}

// givenPaths returns the files or URLs that some paths from the command line stand for.
func givenPaths(given []string) ([]string, error) {
	var paths []string
	for _, path := range given {
		if err := (Argument{Path: path}).Check(); err != nil {
			return nil, err
		}
		if !isGlob(path) {
			paths = append(paths, path)
			continue
		}
		found, err := globFiles(escapeBrackets(path))
		if err != nil || len(found) == 0 {
			return nil, fmt.Errorf("no file matches %s; check the path", path)
		}
		earlier := paths
		paths = append(paths, slices.DeleteFunc(found, func(file string) bool { return slices.Contains(earlier, file) })...)
	}
	return paths, nil
}

// globFiles returns the files that match a glob and may be feeds.
func globFiles(glob string) ([]string, error) {
	found, err := filepath.Glob(glob)
	// A spreadsheet that is open has a lock file beside it, which is no feed.
	return slices.DeleteFunc(found, func(file string) bool {
		name := filepath.Base(file)
		info, err := os.Stat(file)
		return err != nil || info.IsDir() || strings.HasPrefix(name, "~$") || strings.HasPrefix(name, ".")
	}), err
}

// namesFiles reports whether text, as it stands, is a file or a glob that finds some.
func namesFiles(text string) bool {
	if isGlob(text) {
		found, _ := globFiles(escapeBrackets(text)) // a path that is not valid has no files
		return len(found) > 0
	}
	_, err := os.Stat(text)
	return err == nil
}

// globRoot returns the folder in which a glob starts.
func globRoot(glob string) string { return filepath.Dir(glob[:strings.IndexAny(glob, "*?")+1]) }
