// Package output writes tables in any format, to files and databases.
package output

import (
	"errors"
	"io"
	"io/fs"

	"github.com/tieout-dev/tieout/internal/scratch"
)

// WholeOrNothing passes on what write produces only once it has succeeded, for a
// stream that cannot be replaced as a file can.
func WholeOrNothing(w io.Writer, write func(io.Writer) error) error {
	draft, err := scratch.Create()
	if err != nil {
		return err
	}
	defer func() { _ = draft.Close() }() // it has no name, and has been read
	if err := write(draft); err != nil {
		var failed *fs.PathError
		if errors.As(err, &failed) && failed.Path == draft.Name() {
			return scratch.Explain(err)
		}
		return err
	}
	if _, err = draft.Seek(0, io.SeekStart); err == nil {
		_, err = io.Copy(w, draft)
	}
	return err
}
