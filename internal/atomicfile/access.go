package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
)

// The permissions of a file's group, and of everyone else.
const (
	ofGroup  fs.FileMode = 0o070
	ofOthers fs.FileMode = 0o007
	toRead   fs.FileMode = 0o044
	toEnter  fs.FileMode = 0o011
)

// Restrict takes from the file at path the permissions of those who cannot read
// the original, or cannot reach it. It never gives anyone more than they had.
func Restrict(path, original string) error {
	original = Resolve(original)
	if err := restrictLike(path, original, toRead); err != nil {
		return err
	}
	// A folder that holds both shuts the same people out of each.
	for folder := filepath.Dir(original); !Within(folder, path); folder = filepath.Dir(folder) {
		if err := restrictLike(path, folder, toEnter); err != nil || folder == filepath.Dir(folder) {
			return err
		}
	}
	return nil
}

// restrictLike leaves permissions only to those who have the needed one on the model.
func restrictLike(path, model string, needed fs.FileMode) error {
	theirs, err := os.Stat(model)
	if err != nil {
		return nil //nolint:nilerr // what is not there was not copied
	}
	own, err := os.Stat(path)
	if err != nil {
		return err
	}
	theirGroup, known := groupOf(theirs)
	ownGroup, _ := groupOf(own)
	granted := theirs.Mode() & needed
	if !known || granted == needed {
		return nil
	}
	old := own.Mode().Perm()
	mode := old &^ (ofGroup | ofOthers)
	switch {
	case granted&ofGroup == 0:
	case theirGroup == ownGroup:
		mode |= old & ofGroup
	case old&ofOthers != 0 && os.Chown(path, -1, theirGroup) == nil:
		mode |= old & ofOthers << 3 // what that group could do before, as everyone could
	}
	if mode == old {
		return nil
	}
	return os.Chmod(path, mode)
}

// KeepToGroup takes from a file the permissions of all but its owner and its group.
func KeepToGroup(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if _, known := groupOf(info); !known || info.Mode()&ofOthers == 0 {
		return nil
	}
	return os.Chmod(path, info.Mode().Perm()&^ofOthers)
}

// CreateLike makes sure of a file at path that is open to no group but the model's.
// It is for one that a library creates with the model's mode, but in the user's own group.
func CreateLike(path, model string) error {
	theirs, err := os.Stat(model)
	if err != nil {
		return err
	}
	group, known := groupOf(theirs)
	if !known || theirs.Mode()&ofOthers != 0 || theirs.Mode()&ofGroup == 0 {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, theirs.Mode().Perm()&^ofGroup)
	if err != nil {
		return err
	}
	_ = file.Chown(-1, group) // some shared drives have no groups
	return file.Close()
}
