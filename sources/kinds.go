package sources

import (
	"os"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/input"
)

// Kinds are what a source is made of: the names of formats, "zip" and "database".
type Kinds []string

// The kinds that are not formats.
const (
	zipKind      = "zip"
	DatabaseKind = "database"
)

// The kinds that several settings are for.
var (
	gridKinds   = Kinds{"csv", "fixed", "xlsx"}
	nestedKinds = Kinds{"xml", "json", "jsonl"}
	textKinds   = Kinds{"csv", "fixed", "xml", "json", "jsonl"}
)

// With returns the kinds and some more, each once.
func (k Kinds) With(more ...string) Kinds {
	all := slices.Concat(k, more)
	slices.Sort(all)
	return slices.Compact(all)
}

func (k Kinds) String() string { return words.List(k) }

// KindsFor returns the kinds of source that a setting has an effect on, as the
// options have it. It is nil if that is any kind.
func (s Setting) KindsFor(o *Options) Kinds {
	if s.Name == "input-format" {
		return Kinds{o.Format} // a file's first bytes overrule it
	}
	return s.For
}

// Applies reports whether a setting has an effect on a source of some kinds.
func (s Setting) Applies(o *Options, kinds Kinds) bool {
	wanted := s.KindsFor(o)
	return wanted == nil || slices.ContainsFunc(kinds, func(kind string) bool { return slices.Contains(wanted, kind) })
}

// PossibleKinds returns what a file or URL may turn out to be, by a look at its start.
func PossibleKinds(path string) Kinds {
	if IsURL(path) {
		return Kinds{DatabaseKind}
	}
	head := headOf(path, len(sqliteMagic))
	switch named := formatOfName(path); {
	case head == sqliteMagic:
		return Kinds{DatabaseKind}
	case head == "" || strings.HasPrefix(head, zipMagic) || isCompressed(head):
		return Kinds(FormatNames()).With(zipKind)
	case named != nil:
		return Kinds{named.name}
	}
	return textKinds
}

// headOf returns up to n bytes of a file. It has none of a pipe, which can be read only once.
func headOf(path string, n int) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || path == input.Stdin {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close() //nolint:errcheck // nothing was written
	head := make([]byte, n)
	n, _ = file.Read(head) // a failure shows again when the source is opened
	return string(head[:n])
}
