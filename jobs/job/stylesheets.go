package job

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/internal/words"
)

// Stylesheets returns a hash of each of the job's stylesheets, by its path. They are rules that its text does not hold.
// The documents that they open are data, like a reference table.
func (j *Job) Stylesheets() map[string]string {
	hashes := map[string]string{}
	for _, path := range j.Parts() {
		if !strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".xsl") {
			continue
		}
		if text, err := os.ReadFile(path); err == nil {
			hashes[j.Relative(path)] = signature.Digest(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
		}
	}
	return hashes
}

// EditedStylesheets says in sentences which of some stylesheets are not as they were.
func EditedStylesheets(before, after map[string]string) (sentences []string) {
	for _, path := range slices.Sorted(maps.Keys(after)) {
		if was, known := before[path]; known && was != after[path] {
			sentences = append(sentences, "the stylesheet "+words.Quote(path)+" was edited")
		}
	}
	return sentences
}

// stylesheetLine is a comment, so that a version of the job that ends in such lines still reads as one.
const stylesheetLine = "# stylesheet %q %s\n"

// version returns the job as an approval is bound to it: its texts without secrets, whatever git
// has made of their line ends, and then one that has the hashes of any stylesheets.
func (j *Job) version() ([]string, error) {
	texts, err := j.safeTexts()
	for i := range texts {
		texts[i] = strings.ReplaceAll(texts[i], "\r\n", "\n")
	}
	hashes := j.Stylesheets()
	var lines []byte
	for _, path := range slices.Sorted(maps.Keys(hashes)) {
		lines = fmt.Appendf(lines, stylesheetLine, path, hashes[path])
	}
	if lines != nil {
		texts = append(texts, string(lines))
	}
	return texts, err
}

func stylesheetsIn(version []string) map[string]string {
	hashes := map[string]string{}
	for line := range strings.Lines(version[len(version)-1]) {
		var path, hash string
		if _, err := fmt.Sscanf(line, stylesheetLine, &path, &hash); err == nil {
			hashes[path] = hash
		}
	}
	return hashes
}
