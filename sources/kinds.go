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
	bookKinds   = kindsOf(func(f *format) bool { return f.book != nil })
	sheetKinds  = bookKinds.With("html")
	gridKinds   = append(Kinds{"csv", "fixed"}, sheetKinds...)
	nestedKinds = Kinds{"xml", "json", "jsonl"}
	// The text of an .xls from before Excel 97 may need its encoding named too.
	textKinds = kindsOf(func(f *format) bool { return !f.binary() || f.name == "xls" })
)

func kindsOf(test func(f *format) bool) Kinds {
	var kinds Kinds
	for i := range formats {
		if test(&formats[i]) {
			kinds = append(kinds, formats[i].name)
		}
	}
	return kinds
}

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
	head := headOf(path, headSize)
	named := formatOfName(path)
	switch {
	case strings.HasPrefix(head, sqliteMagic):
		return Kinds{DatabaseKind}
	case head == "" || strings.HasPrefix(head, zipMagic) || isCompressed(head):
		return Kinds(FormatNames()).With(zipKind)
	case !mayBeText([]byte(head)) && formatOfMagic([]byte(head)) != nil:
		return Kinds{formatOfMagic([]byte(head)).name}
	case named == nil || isUTF16([]byte(head)):
		return textKinds
	}
	// A setting can keep a file to what its name says.
	return Kinds{named.name}.With(new(Options).textFormat([]byte(head), path).name)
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
