package output

import (
	"fmt"

	"github.com/tieout-dev/tieout/internal/words"
)

// Mode says what becomes of the rows of a database table that exists already.
type Mode string

// The modes. Each creates the table if it is missing.
const (
	// Create refuses a table that exists.
	Create  Mode = ""
	Replace Mode = "replace"
	Append  Mode = "append"
)

// ParseMode reads the name of a mode.
func ParseMode(text string) (Mode, error) {
	if mode := Mode(text); mode == Replace || mode == Append {
		return mode, nil
	}
	known := []string{string(Replace), string(Append)}
	return Create, fmt.Errorf("unknown mode %s; %s", words.Quote(text), words.Suggest(text, known))
}
