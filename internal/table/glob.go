package table

import (
	"path"
	"strings"
)

// IsGlob reports whether a name that the user gave may stand for several.
func IsGlob(name string) bool { return strings.ContainsAny(name, "*?") }

var globEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "/", "\x00")

// MatchName reports whether a name fits a glob, both taken as FoldName has them.
// In the glob, * is any text and ? any one character.
func MatchName(glob, name string) bool {
	// To package path, a slash is no ordinary character.
	matched, _ := path.Match(globEscapes.Replace(FoldName(glob)), strings.ReplaceAll(FoldName(name), "/", "\x00"))
	return matched
}
