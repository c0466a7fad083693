package compare_test

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
)

func TestADecodedResultIsTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t, true)
		result := run(t, w.options, w.sheets...)
		var first, second bytes.Buffer
		mustEqual(t, result.Encode(&first, compare.Annex{Notes: result.Notes}), nil)
		decoded, annex, err := compare.Decode(bytes.NewReader(first.Bytes()))
		mustEqual(t, err, nil)
		stored := slices.Clone(result.Notes)
		for i := range stored { // A recorded run cannot be read in another way.
			stored[i].Remedy, stored[i].Otherwise = note.Setting{}, note.Setting{}
		}
		mustEqual(t, annex.Notes, stored)
		mustEqual(t, findingsOf(decoded, true), findingsOf(result, true))
		mustEqual(t, decoded.Encode(&second, annex), nil)
		mustEqual(t, second.String(), first.String())

		cut := rapid.IntRange(0, first.Len()-1).Draw(t, "cut")
		if _, _, err := compare.Decode(bytes.NewReader(first.Bytes()[:cut])); err == nil {
			t.Fatalf("%d of %d bytes were taken for a result", cut, first.Len())
		}
	})
}
