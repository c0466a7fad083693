package jsonfeed

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/nested/nestedtest"
)

// leaves adds the scalars in a run of JSON values to a set, by encoding/json.
func leaves(text string, set map[string]bool) error {
	var add func(any)
	add = func(value any) {
		switch value := value.(type) {
		case nil:
		case map[string]any:
			for _, member := range value {
				add(member)
			}
		case []any:
			for _, item := range value {
				add(item)
			}
		default:
			set[fmt.Sprint(value)] = true
		}
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	for {
		var value any
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		add(value)
	}
}

// notSyntax matches the refusals of text that encoding/json takes for sound.
var notSyntax = regexp.MustCompile(
	`an object or array should|end of the text should|UTF-8|half of a|two members|header|--records|limit`,
)

// FuzzFeed checks that the reader and encoding/json agree on what is JSON and on
// every value in it, and that the number of workers changes nothing.
func FuzzFeed(f *testing.F) {
	for _, c := range documents {
		f.Add(c.json, c.path)
	}
	for text := range refusals {
		f.Add(text, "")
	}
	f.Fuzz(func(t *testing.T, text, path string) {
		feed, err := readOn(1, text, Options{Records: path})
		shared, sharedErr := readOn(5, text, Options{Records: path})
		one := nestedtest.Dump(feed, err)
		many := nestedtest.Dump(shared, sharedErr)
		if one != many {
			t.Fatalf("one worker gives %s, and five %s", one, many)
		}
		want := map[string]bool{}
		wantErr := leaves(text, want)
		if err != nil && (wantErr != nil || notSyntax.MatchString(err.Error())) {
			return
		}
		if err != nil || wantErr != nil {
			t.Fatalf("got %v; encoding/json gives %v", err, wantErr)
		}
		have := map[string]bool{}
		for _, row := range nestedtest.Rows(feed) {
			for _, cell := range row.Cells {
				have[string(cell.Bytes)] = true
				if cell.Type == table.TypeList {
					if err := leaves(string(cell.Bytes), have); err != nil {
						t.Fatalf("list %s: %v", cell.Bytes, err)
					}
				}
			}
		}
		// Text that is in no cell may be in the header, the envelope, or a part that a note names.
		header := strings.Join(feed.Names(), "|") + nestedtest.Outside(feed, nil)
		noted := strings.Contains(fmt.Sprint(feed.Notes), "leaves out") || strings.Contains(header, "hash")
		for value := range want {
			if !have[value] && !noted && !strings.Contains(header, strings.TrimSpace(value)) && strings.TrimSpace(value) != "" {
				t.Fatalf("%q is missing from %s", value, nestedtest.Dump(feed, nil))
			}
		}
	})
}
