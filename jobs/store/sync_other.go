//go:build !linux

package store

// syncEarly leaves all the waiting to the commit. Elsewhere, a descriptor that stays open may keep others from the file.
func syncEarly(string) error { return nil }
