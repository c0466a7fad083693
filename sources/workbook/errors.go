package workbook

import "errors"

// The errors that several formats have.
var (
	ErrEncrypted = errors.New("the workbook is encrypted; remove its password and protection, and save it again")
	ErrMisnamed  = errors.New(
		"this is not a workbook, whatever its name says; open it in a spreadsheet program and save it as .xlsx",
	)
	ErrNoSheet = errors.New("the workbook has no worksheet; check that it is the right file")
)
