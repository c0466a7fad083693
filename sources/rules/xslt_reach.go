package rules

import (
	"encoding/xml"
	"os"
	"regexp"
	"slices"
	"strings"
)

// instruction is an element of a stylesheet.
type instruction struct {
	XMLName  xml.Name
	Attrs    []xml.Attr    `xml:",any,attr"`
	Children []instruction `xml:",any"`
}

func (n *instruction) attr(name string) string {
	for _, a := range n.Attrs {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// scope says where an instruction's context node can be.
type scope int

const (
	aboveRecords scope = iota
	inRecord           // position() counts records here
	inLoop             // of a record's own parts
)

var (
	xpathString = regexp.MustCompile(`'[^']*'|"[^"]*"`)
	xpathPrefix = regexp.MustCompile(`[\w.-]+:([\w*])`)
	// xpathOutward finds what can leave the context node, or run code that is not seen.
	xpathOutward = regexp.MustCompile(
		`\.\.|(ancestor|parent|preceding|following)[\w-]*\s*::|\b(key|id|evaluate|map|closure)\s*\(`,
	)
	xpathOrdinal = regexp.MustCompile(`\b(position|last)\s*\(`)
	xpathRooted  = regexp.MustCompile(`(?:^|[^\w)\]./]|\b(?:and|or|div|mod))(/[\w./@*-]*)`)
	// xpathSteps is a path whose only predicate ends it, and is a comparison and so no position.
	xpathSteps    = regexp.MustCompile(`^((?:[\w/@*-]|\b\.\b|node\(\)|text\(\))+)(\[[^\[\]()]*[=<>][^\[\]]*\])?$`)
	xpathConstant = regexp.MustCompile(`^(''|\d[\d.]*|\$[\w.-]+|document\(''\)[\w/@*-]*|/[\w./@-]*)$`)
	xpathInBraces = regexp.MustCompile(`\{((?:'[^']*'|"[^"]*"|[^}])*)\}`)
	xpathName     = regexp.MustCompile(`^\w[\w.-]*$`)
)

// recordPath is the names of the elements from a document's root to its records.
type recordPath []string

// treatsRecordsAlone reports whether a stylesheet's text shows that no record's
// output depends on another record. It says no whenever it is in doubt.
func treatsRecordsAlone(sheet, records string) bool {
	var root instruction
	text, err := os.ReadFile(sheet)
	if err != nil || xml.Unmarshal(text, &root) != nil {
		return false
	}
	return recordPath(strings.Split(records, "/")[1:]).confines(&root, aboveRecords, true)
}

// confines checks an instruction. A loop over records is allowed only where
// direct says that its output goes to the result, and not into a value.
func (p recordPath) confines(n *instruction, at scope, direct bool) bool {
	name := ""
	within := at
	if n.XMLName.Space == "http://www.w3.org/1999/XSL/Transform" {
		name = n.XMLName.Local
	}
	ok := true
	skip := "" // an attribute that is checked as a path, and not as a value
	switch name {
	case "import", "include", "key", "number":
		return false
	case "sort":
		ok = at == inLoop
	case "call-template":
		ok = at != aboveRecords
	case "template":
		within = inRecord
		if n.attr("match") != "" {
			within, ok = p.follow(n.attr("match"))
		}
	case "for-each", "apply-templates":
		if at != aboveRecords {
			within = inLoop
			break
		}
		ok = direct
		skip = "select"
		if ok && n.attr("select") != "" {
			within, ok = p.follow(n.attr("select"))
			if name == "apply-templates" {
				within = at // its parameters are worked out here
			}
		}
	case "variable", "param", "with-param", "attribute", "message":
		direct = false
	}
	for _, a := range n.Attrs {
		switch key := a.Name.Local; {
		case key == "extension-element-prefixes":
			return false
		case name != "" && (key == "select" || key == "test"):
			ok = ok && (key == skip || p.local(a.Value, at))
		default:
			for _, braced := range xpathInBraces.FindAllStringSubmatch(a.Value, -1) {
				ok = ok && p.local(braced[1], at)
			}
		}
	}
	if !ok {
		return false
	}
	for i := range n.Children {
		if !p.confines(&n.Children[i], within, direct) {
			return false
		}
	}
	return true
}

// bare empties an expression's strings, and drops its namespace prefixes.
func bare(xpath string) string {
	return strings.TrimSpace(xpathPrefix.ReplaceAllString(xpathString.ReplaceAllString(xpath, "''"), "$1"))
}

// follow says where a pattern, or a selection made above the records, leads.
func (p recordPath) follow(xpath string) (scope, bool) {
	to := inRecord
	for choice := range strings.SplitSeq(bare(xpath), "|") {
		parts := xpathSteps.FindStringSubmatch(strings.TrimSpace(choice))
		if parts == nil {
			return to, false
		}
		last := parts[1][strings.LastIndex(parts[1], "/")+1:]
		above := !strings.HasPrefix(last, "@") && last != "text()" &&
			(!xpathName.MatchString(last) || slices.Contains(p[:len(p)-1], last))
		if parts[2] != "" && (above || !p.local(parts[2], inRecord)) {
			return to, false
		}
		if above {
			to = aboveRecords
		}
	}
	return to, true
}

// local reports whether an expression reads only its own record, what lies
// beside the records, and other documents.
func (p recordPath) local(xpath string, at scope) bool {
	xpath = bare(xpath)
	if xpathOutward.MatchString(xpath) || at != inLoop && xpathOrdinal.MatchString(xpath) ||
		at == aboveRecords && !xpathConstant.MatchString(xpath) {
		return false
	}
	for _, rooted := range xpathRooted.FindAllStringSubmatchIndex(xpath, -1) {
		steps := strings.Split(xpath[rooted[2]+1:rooted[3]], "/")
		shared := 0
		for shared < min(len(steps), len(p)) && steps[shared] == p[shared] {
			shared++
		}
		if shared == min(len(steps), len(p)) || !xpathName.MatchString(strings.TrimPrefix(steps[shared], "@")) {
			return false
		}
		// The last step may be a node test or an axis, and no name.
		if rest := strings.TrimSpace(xpath[rooted[3]:]); strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, ":") {
			return false
		}
	}
	return true
}
