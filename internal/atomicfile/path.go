package atomicfile

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// Same reports whether two paths lead to one existing file.
func Same(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// SamePlace is Same for files that need not exist yet.
func SamePlace(a, b string) bool { return Same(a, b) || Resolve(a) == Resolve(b) }

// Resolve returns an absolute path without links, as far as it exists.
func Resolve(path string) string {
	target, err := filepath.EvalSymlinks(path)
	if err != nil && filepath.Dir(path) != path {
		return filepath.Join(Resolve(filepath.Dir(path)), filepath.Base(path))
	}
	if filepath.IsLocal(target) || strings.HasPrefix(target, ".") {
		target = filepath.Join(workingFolder(), target)
	}
	target, _ = filepath.Abs(cmp.Or(target, path))
	return target
}

// workingFolder has no links, so that a .. leads where it does for the system.
func workingFolder() string {
	folder, _ := os.Getwd()
	folder, _ = filepath.EvalSymlinks(folder)
	return folder
}

// Within reports whether a path leads into a folder, at any depth.
func Within(folder, path string) bool {
	relative, err := filepath.Rel(Resolve(folder), Resolve(path))
	return err == nil && filepath.IsLocal(relative)
}
