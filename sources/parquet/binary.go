package parquet

import (
	"bytes"
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
)

// decideBinary spells as text each column of bytes that has no type, if all of it is
// text. The others stay hexadecimal. By value, the byte ff would equal the letters ff.
func (f *file) decideBinary(ctx context.Context) error {
	return parallel.Share(ctx, len(f.leaves), func(ctx context.Context, _, at int) error {
		if f.leaves[at].untyped && f.holdsText(ctx, at) {
			f.leaves[at].spell = spellText
			f.leaves[at].text = true
		}
		return ctx.Err()
	})
}

// holdsText reads a column until a value shows that it is no text. Any damage is
// left for the reading of the rows, which can give its place.
func (f *file) holdsText(ctx context.Context, at int) bool {
	// Impala gives no type to its text. From any other writer, it has to be beyond doubt.
	trusted := strings.HasPrefix(f.writer, "impala")
	isText, likeHex := true, true
	probe := f.leaves[at]
	probe.spell = func(dst, raw []byte) ([]byte, table.Type) {
		isText = isText && utf8.Valid(raw) && (trusted || comparesExactly(raw))
		likeHex = likeHex && len(raw)%2 == 0 && len(bytes.Trim(raw, "0123456789abcdef")) == 0
		return dst, table.TypeText
	}
	var c column
	budget := f.newBudget()
	_ = guard(func() (err error) {
		for g := 0; g < len(f.groups) && isText && err == nil && ctx.Err() == nil; g++ {
			err = c.start(f, budget, &probe, &f.groups[g].Columns[at])
			for err == nil && isText && !c.finished() {
				err = c.passEntry()
			}
		}
		return err
	})
	return isText && (trusted || !likeHex)
}

func (c *column) passEntry() error {
	if c.entry == c.entries {
		return c.nextPage()
	}
	return c.readEntry(&table.Cell{})
}

// comparesExactly reports whether bytes, read as text, equal no other bytes.
func comparesExactly(raw []byte) bool {
	isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	return len(bytes.TrimSpace(raw)) == len(raw) && !bytes.ContainsFunc(raw, isControl) && norm.NFC.IsNormal(raw)
}
