package workbook

import "errors"

// The errors that several formats have.
var (
	ErrEncrypted = errors.New("the workbook is encrypted; remove its password and protection, and save it again")
	ErrNoSheet   = errors.New("the workbook has no worksheet; check that it is the right file")
)
