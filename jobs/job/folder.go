package job

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/sources"
)

// ErrEmptyFolder is for a source that is a folder with no file. It has no tables, or they have yet to arrive.
var ErrEmptyFolder = errors.New("there is no file in this folder; check the path")

// PageMark is near the start of every page that tieout writes.
const PageMark = `<meta name="generator" content="tieout">`

func isFolder(path string) bool {
	if sources.IsURL(path) {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// walked returns some paths with their files in the place of the folders.
func (j *Job) walked(paths []string) (files []string, err error) {
	for _, path := range paths {
		if !isFolder(path) {
			files = append(files, path)
			continue
		}
		found, err := sources.Walk(path, j.ownFileTest())
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s: %w", path, ErrEmptyFolder)
		}
		files = append(files, found...)
	}
	return files, nil
}

// ownFileTest returns a test for the files that lie in a source's folder, and are the job's and not the source's.
func (j *Job) ownFileTest() func(path string) bool {
	parts := j.Parts()
	return func(path string) bool {
		isPart := func(part string) bool {
			return filepath.Base(part) == filepath.Base(path) && atomicfile.Same(part, path)
		}
		return IsOwnFileName(path) || slices.ContainsFunc(parts, isPart) || j.isOwnPage(path)
	}
}

// isOwnPage reports whether a file is, or would be, one of the job's reports for people.
// A report in any other format could not be told from a table that it was about to replace.
func (j *Job) isOwnPage(path string) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".md":
	case ".html", ".htm":
		if isOthersPage(path) {
			return false
		}
	default:
		return false
	}
	return slices.ContainsFunc(j.Reports, func(r Report) bool {
		glob, ok := j.globOf(r.Path)
		return ok && globReaches(glob, atomicfile.Resolve(path))
	})
}

// isOthersPage reports whether there is a file that tieout did not write.
func isOthersPage(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return err == nil
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close() //nolint:errcheck // nothing was written
	head, _ := io.ReadAll(io.LimitReader(file, 1024))
	return !bytes.Contains(head, []byte(PageMark))
}

// InFolderOf reports whether a source is a folder on some date, and a file is or would be one of its.
func (j *Job) InFolderOf(source *Source, file string) bool {
	if j.isOwnPage(file) {
		return false
	}
	file = atomicfile.Resolve(file)
	if slices.ContainsFunc(source.Given, func(given string) bool { return folderHas(given, file) }) {
		return true
	}
	return slices.ContainsFunc(source.Patterns, func(pattern string) bool {
		glob, ok := j.globOf(pattern)
		if !ok || strings.ContainsAny(pattern, "*?") {
			return false // a glob finds no folders
		}
		if path, err := expand(pattern, anyDate(strings.Clone)); err == nil && !hasDate(pattern) {
			return folderHas(j.Beside(path), file)
		}
		for folder := filepath.Dir(file); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			if globReaches(filepath.Clean(glob), folder) {
				return true
			}
		}
		return false
	})
}

// folderHas reports whether a path is a folder, and a file lies in it or is where a link in it leads.
func folderHas(folder, file string) bool {
	if !isFolder(folder) {
		return false
	}
	if atomicfile.Within(folder, file) {
		return true
	}
	if _, err := os.Stat(file); err != nil {
		return false
	}
	files, _ := sources.Walk(folder, func(string) bool { return false }) // what cannot be listed is not read
	return slices.ContainsFunc(files, func(own string) bool { return atomicfile.Same(own, file) })
}
