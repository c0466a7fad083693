package archive

import (
	"errors"
	"iter"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// Explain words a scanner's error, if there is one, for someone who sees a
// workbook and not the XML in it.
func Explain(err error, where string) error {
	cause := errors.Unwrap(err)
	if cause == nil || errors.Is(cause, table.ErrCellTooLarge) || errors.Is(cause, table.ErrTooDeep) {
		return cause
	}
	problem, _, _ := strings.Cut(cause.Error(), "; ")
	return workbook.Damaged("in %s, %s", where, problem)
}

// Children yields the name of each child of the element just started, and skips
// whatever the caller leaves unread. Of alternative content it gives the fallback.
func Children(s *xmlscan.Scanner) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for parent := s.Depth(); s.Depth() >= parent && s.Err() == nil; {
			depth := s.Depth()
			if s.Next() != xmlscan.Start {
				continue
			}
			switch string(s.Name()) {
			case "AlternateContent", "Fallback":
				continue
			case "Choice":
			default:
				if !yield(s.Name()) {
					return
				}
			}
			s.Leave(depth)
		}
	}
}

// Content returns the text of the element just started.
func Content(s *xmlscan.Scanner) []byte {
	if text, ok := s.Leaf(); ok {
		return text
	}
	for s.Next() == xmlscan.Start {
		s.Leave(s.Depth() - 1)
	}
	return s.Text()
}
