package table

import (
	"path"
	"strings"
)

// IsGlob reports whether a name that the user gave may stand for several.
func IsGlob(name string) bool { return strings.ContainsAny(name, "*?") }

var (
	globEscapes  = strings.NewReplacer("[*]", `\*`, "[?]", `\?`, `\`, `\\`, "[", `\[`, "/", "\x00")
	globQuotes   = strings.NewReplacer("*", "[*]", "?", "[?]")
	globUnquotes = strings.NewReplacer("[*]", "*", "[?]", "?")
)

// QuoteGlob returns the glob that stands for one name, which may have * or ? in it.
func QuoteGlob(name string) string { return globQuotes.Replace(name) }

// UnquoteGlob returns the name that a glob stands for, if that is only one.
func UnquoteGlob(glob string) (name string, plain bool) {
	name = globUnquotes.Replace(glob)
	return name, QuoteGlob(name) == glob
}

// MatchName reports whether a name fits a glob, both taken as FoldName has them.
// In the glob, * is any text and ? any one character; [*] and [?] are those signs themselves.
func MatchName(glob, name string) bool {
	// To package path, a slash is no ordinary character.
	matched, _ := path.Match(globEscapes.Replace(FoldName(glob)), strings.ReplaceAll(FoldName(name), "/", "\x00"))
	return matched
}
