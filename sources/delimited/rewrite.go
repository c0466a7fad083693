package delimited

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// rewrite is cut for rows in an odd style. It fills the block with a copy of them in the usual one.
func (r *rows) rewrite(from, to int, block *table.Block) (boundary, error) {
	end := boundary{at: from}
	s, err := r.style()
	if err != nil {
		return end, placedError{err}
	}
	reader := newReader(r.text, s, r.width)
	block.Rows = block.Rows[:0]
	block.Data = make([]byte, 0, max(0, to-from))
	for end.at < to {
		row, err := reader.row(end.at)
		if err != nil {
			end.line += row.lines - 1
			return end, r.explain(err)
		}
		text := r.text[end.at:row.end]
		if line, err := validate(text); err != nil {
			end.line += line
			return end, err
		}
		if cells := reader.cells(); slices.ContainsFunc(cells, isFilled) && !r.skips(text, &end) {
			if err := r.check(cells, &end); err != nil {
				return end, r.explainMisfit(err, end.at, s)
			}
			start := len(block.Data)
			block.Data = appendRow(block.Data, cells, r.Separator)
			span := table.Span{Start: uint32(start), End: uint32(len(block.Data)), Line: uint32(end.line)}
			block.Rows = append(block.Rows, span)
			block.Data = append(block.Data, '\n')
		}
		end.at = row.next
		end.line += row.lines
	}
	r.file.Release(r.text[from:end.at])
	return end, nil
}

// explain adds the setting that reads past a reader's error.
func (r *rows) explain(err error) error {
	if errors.Is(err, errUnclosedQuote) {
		return fmt.Errorf("%w, or use %s if quotes are plain text", err, r.layout.Advice("quotes", "false"))
	}
	return err
}

// placedError is an error that names its own place.
type placedError struct{ error }

func appendRow(text []byte, cells []table.Cell, separator string) []byte {
	special := separator + "\"\r\n"
	for i, cell := range cells {
		if i > 0 {
			text = append(text, separator...)
		}
		if !bytes.ContainsAny(cell.Bytes, special) {
			text = append(text, cell.Bytes...)
			continue
		}
		text = append(text, '"')
		for _, c := range cell.Bytes {
			if c == '"' {
				text = append(text, '"')
			}
			text = append(text, c)
		}
		text = append(text, '"')
	}
	return text
}
