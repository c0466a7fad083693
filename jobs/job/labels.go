package job

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources"
)

// usualName is that of a source which nobody named.
func usualName(position, sources int) string {
	if sources == 2 {
		return []string{"left", "right"}[position]
	}
	return fmt.Sprintf("source%d", position+1)
}

func isUsualName(name string) bool {
	number, numbered := strings.CutPrefix(name, "source")
	return name == "left" || name == "right" || numbered && number != "" && !strings.ContainsFunc(number, unicode.IsLetter)
}

// Labels returns what people read in the place of each source's name, or nil. Sources that nobody named
// are called after what sets their files apart, if that is clear for all of them. Labels are never
// saved, since another day may bring other files.
func (j *Job) Labels() []string {
	names := j.SourceNames()
	if j.Pair != nil || len(names) < 2 || !slices.ContainsFunc(names, isUsualName) {
		return nil
	}
	var stems, folders, extensions []string
	for i := range j.Sources {
		path, ok := j.Sources[i].telltalePath()
		if !ok {
			return nil
		}
		name := sources.UnpackedName(filepath.Base(path))
		stems = append(stems, strings.TrimSuffix(name, filepath.Ext(name)))
		folders = append(folders, filepath.Base(filepath.Dir(path)))
		extensions = append(extensions, filepath.Ext(name))
	}
	for _, texts := range [][]string{stems, folders, extensions} {
		labels := setApart(texts)
		if labels == nil {
			continue
		}
		for i, name := range names {
			if !isUsualName(name) {
				labels[i] = name
			}
		}
		if areClear(labels, names) {
			return labels
		}
		break
	}
	return nil
}

// telltalePath returns the one path of a source without its dates, unless a program made it up.
func (s *Source) telltalePath() (string, bool) {
	paths := s.Given
	if len(paths) == 0 {
		paths = s.Patterns
	}
	if len(paths) != 1 || sources.IsURL(paths[0]) || strings.Contains(paths[0], "${") {
		return "", false
	}
	folder := filepath.Dir(paths[0])
	if folder == filepath.Clean(os.TempDir()) || strings.HasPrefix(filepath.Base(folder), "git-blob-") ||
		strings.HasPrefix(folder, "/dev") || strings.HasPrefix(folder, "/proc") {
		return "", false
	}
	path, _ := undated(paths[0])
	return placeholder().ReplaceAllString(path, "*"), true
}

// setApart returns the words of each text but those that all have, or nil if there are no others.
// If that leaves nothing of one, as of trades beside trades_new, they keep all their words.
func setApart(texts []string) []string {
	all := make([][]string, len(texts))
	for i, text := range texts {
		all[i] = wordsOf(text)
	}
	shared := func(word string) bool {
		return !slices.ContainsFunc(all, func(words []string) bool { return table.FindName(words, word) < 0 })
	}
	var whole, own []string
	for _, words := range all {
		whole = append(whole, strings.Join(words, "_"))
		own = append(own, strings.Join(slices.DeleteFunc(slices.Clone(words), shared), "_"))
	}
	switch {
	case strings.Join(own, "") == "":
		return nil
	case slices.Contains(own, ""):
		return whole
	}
	return own
}

// ownHeadings head columns beside those of the sources, and an import of a report goes by them.
var ownHeadings = []string{
	"age", "author", "cap", "column", "comment", "comments", "date", "difference", "duplicate",
	"expires", "gap", "id", "key", "kind", "line", "occurrence", "outliers", "owner", "reason",
	"row", "scope", "table", "value", "verdict", "when",
}

// areClear reports whether labels are short words that cannot be taken for each other, or for anything else.
func areClear(labels, names []string) bool {
	const shortest, longest = 2, 20
	for i, label := range labels {
		if table.FindName(labels[:i], label) >= 0 {
			return false
		}
		length := utf8.RuneCountInString(label)
		fits := length >= shortest && length <= longest && strings.ContainsFunc(label, unicode.IsLetter)
		taken := isUsualName(table.FoldName(label)) || table.FindName(ownHeadings, label) >= 0
		if label != names[i] && (!fits || taken) {
			return false
		}
	}
	return true
}
