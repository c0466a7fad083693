package sources

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/input"
)

// Walk returns the files in a folder and below it, without litter and those that skip
// picks. What cannot be opened is among them, so that it is told of and not passed over.
func Walk(folder string, skip func(path string) bool) ([]string, error) {
	w := walker{skip: skip}
	if err := w.walk(folder, nil); err != nil {
		return nil, input.Describe(folder, err)
	}
	return w.files, nil
}

type walker struct {
	skip  func(path string) bool
	files []string
}

// walk adds a folder's files. above are the folders that led to it.
func (w *walker) walk(folder string, above []string) error {
	children, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	above = append(slices.Clip(above), folder)
	for _, child := range children {
		path := filepath.Join(folder, child.Name())
		info, err := os.Stat(path)
		size := int64(-1)
		if err == nil && !info.IsDir() {
			size = info.Size()
		}
		switch {
		case isLitter(child.Name(), size) || isJournal(path) || w.skip(path):
		case err != nil || !info.IsDir():
			w.files = append(w.files, path)
		case child.Type()&fs.ModeSymlink != 0 && leadsBack(path, above):
		case w.walk(path, above) != nil:
			w.files = append(w.files, path)
		}
	}
	return nil
}

// leadsBack reports whether a link leads to one of some folders, or to one that holds it.
func leadsBack(link string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return atomicfile.Within(link, folder) })
}

// isJournal reports whether a file is one that SQLite keeps beside a database.
func isJournal(path string) bool {
	return slices.ContainsFunc([]string{"-wal", "-shm", "-journal"}, func(ending string) bool {
		database, found := strings.CutSuffix(path, ending)
		return found && headOf(database, len(sqliteMagic)) == sqliteMagic
	})
}

// Litter is what Finder, Explorer, office programs, Hadoop, version control and tieout put beside files.
var (
	litterNames = []string{
		"__macosx", ".ds_store", "thumbs.db", "desktop.ini", ".git", ".hg", ".svn", atomicfile.StateName,
	}
	litterStarts = []string{"._", "~$", ".~lock.", atomicfile.StateName + "-"}
	// marker is for the files with which Spark and its like mark a finished write. A folder is none.
	marker = words.Pattern(`^_(?:success|(?:common_)?metadata|(?:started|committed)_(?:vacuum)?\d+)$`)
)

// isLitter reports whether a file of some size, or a folder on its path, holds nothing of the user's.
func isLitter(path string, size int64) bool {
	names := strings.Split(strings.ToLower(slashed(path)), "/")
	last := names[len(names)-1]
	// An empty hidden file only keeps its folder in being.
	if strings.HasSuffix(last, ".crc") || size == 0 && strings.HasPrefix(last, ".") {
		return true
	}
	if size >= 0 && strings.HasPrefix(last, "_") && marker().MatchString(last) {
		return true
	}
	return slices.ContainsFunc(names, func(name string) bool {
		starts := func(start string) bool { return strings.HasPrefix(name, start) }
		return slices.Contains(litterNames, name) || slices.ContainsFunc(litterStarts, starts)
	})
}

// slashed has slashes for the backslashes of Windows, which its programs put into zips too.
func slashed(path string) string { return strings.ReplaceAll(path, `\`, "/") }
