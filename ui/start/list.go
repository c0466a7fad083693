package start

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// kind is what an entry is, in the order in which they are offered.
type kind uint8

const (
	jobFile kind = iota
	tableFile
	folder
	otherFile
)

var kindNames = [...]string{"job", "file", "folder", "other"}

type entry struct {
	name string
	kind kind
	size int64
}

// The bounds on looking below a folder, which may be a whole disk.
const mostFolders, mostEntries = 200, 5000

// list returns everything in a folder, with the jobs and tables of those below
// it, nearest first. A folder that cannot be read has nothing but the way out.
func list(ctx context.Context, top string) []entry {
	var found []entry
	folders := []string{"."}
	for i := 0; i < min(len(folders), mostFolders) && len(found) < mostEntries && ctx.Err() == nil; i++ {
		children, _ := os.ReadDir(filepath.Join(top, folders[i]))
		for _, child := range children {
			e := entry{name: filepath.Join(folders[i], child.Name()), kind: kindOf(child.Name())}
			if child.IsDir() {
				e.kind = folder
			}
			// Office keeps a lock file beside an open workbook.
			if strings.HasPrefix(child.Name(), ".") || strings.HasPrefix(child.Name(), "~$") {
				continue
			}
			if child.IsDir() {
				folders = append(folders, e.name)
			}
			if i > 0 && e.kind > tableFile {
				continue
			}
			if info, err := os.Stat(filepath.Join(top, e.name)); err == nil && info.IsDir() {
				found = append(found, entry{name: e.name, kind: folder})
			} else if err == nil && info.Mode().IsRegular() {
				e.size = info.Size()
				found = append(found, e)
			}
		}
	}
	found = append(found, entry{name: "..", kind: folder})
	slices.SortStableFunc(found, func(a, b entry) int { return int(a.kind) - int(b.kind) })
	return found
}

func kindOf(name string) kind {
	switch {
	case strings.HasSuffix(name, job.Suffix):
		return jobFile
	case sources.NamesTable(name):
		return tableFile
	}
	return otherFile
}

// filledSheets returns the visible sheets of a workbook that have data. Any other file has none.
func filledSheets(ctx context.Context, path string) (names []string) {
	sources.LookInWorkbook(ctx, path, func(book workbook.Book) {
		for _, sheet := range book.Sheets() {
			if filled, _ := workbook.Filled(book, sheet); filled && !sheet.Hidden {
				names = append(names, sheet.Name)
			}
		}
	})
	return names
}
