package rules

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/text/encoding/charmap"

	"github.com/tieout-dev/tieout/internal/words"
)

// xsltproc leaves out what is not XSLT 1.0 and exits 0. Both sources would then lack the same values, and match.
const (
	xsltNamespace = "http://www.w3.org/1999/XSL/Transform"
	onlyVersion1  = "which is not XSLT 1.0; write it with XSLT 1.0 or EXSLT"
)

var notCompiled = words.Pattern(`xsltApplySequenceConstructor: (\S+) was not compiled`)

// skippedInstruction is the error for the first instruction that xsltproc says it passed over, or nil.
func skippedInstruction(messages []string) error {
	for _, message := range messages {
		if match := notCompiled().FindStringSubmatch(message); match != nil {
			return fmt.Errorf("xsltproc skips xsl:%s, %s", words.Printable(match[1]), onlyVersion1)
		}
	}
	return nil
}

// laterAttributes are those of later versions that change what an instruction of XSLT 1.0 gives.
var laterAttributes = map[string][]string{
	"attribute":  {"select", "separator"},
	"copy":       {"select"},
	"key":        {"collation", "composite"},
	"number":     {"select", "start-at", "ordinal"},
	"output":     {"use-character-maps"},
	"param":      {"tunnel"},
	"sort":       {"collation"},
	"value-of":   {"separator"},
	"with-param": {"tunnel"},
}

// laterEverywhere are those that any element may have. On a literal one they have the xsl prefix.
var laterEverywhere = []string{
	"xpath-default-namespace",
	"expand-text",
	"use-when",
	"default-collation",
	"default-mode",
}

// checkAttributes refuses the attributes that xsltproc would pass over without a word,
// in a stylesheet and those that it takes in. What cannot be read is left for xsltproc to report.
func checkAttributes(sheet string, seen map[string]bool) error {
	if seen[sheet] {
		return nil
	}
	seen[sheet] = true
	text, _ := os.ReadFile(sheet)
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) {
		return charmap.ISO8859_1.NewDecoder().Reader(text), nil // the names that matter are ASCII
	}
	for token, _ := decoder.Token(); token != nil; token, _ = decoder.Token() {
		element, isStart := token.(xml.StartElement)
		if !isStart {
			continue
		}
		for _, attr := range element.Attr {
			if isSkipped(element.Name, attr.Name) {
				line, _ := decoder.InputPos()
				return fmt.Errorf("%s:%d: xsltproc skips the attribute %s of %s, %s",
					sheet, line, attr.Name.Local, shownName(element.Name), onlyVersion1)
			}
			if name := shownName(element.Name); attr.Name.Local == "href" && (name == "xsl:import" || name == "xsl:include") {
				if err := checkAttributes(referredTo(sheet, attr.Value), seen); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func isSkipped(element, attribute xml.Name) bool {
	if element.Space != xsltNamespace {
		return attribute.Space == xsltNamespace && slices.Contains(laterEverywhere, attribute.Local)
	}
	later := slices.Concat(laterEverywhere, laterAttributes[element.Local])
	return attribute.Space == "" && slices.Contains(later, attribute.Local)
}

func shownName(element xml.Name) string {
	if element.Space == xsltNamespace {
		return "xsl:" + element.Local
	}
	return element.Local
}
