//go:build !linux

package store

// syncEarly leaves all the waiting to the commit. A descriptor that stayed open could keep others from the file.
func syncEarly(string) error { return nil }
