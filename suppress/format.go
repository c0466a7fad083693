package suppress

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// entryReader reads entries from a list's file.
type entryReader struct {
	entry  Entry
	fields map[string]yamlfile.Reader
}

func newEntryReader() *entryReader {
	r := &entryReader{}
	e := &r.entry
	r.fields = map[string]yamlfile.Reader{
		"id":           yamlfile.String(&e.ID),
		"scope":        yamlfile.Parsed(&e.Scope, ParseScope),
		"table":        yamlfile.Strings(&e.Tables),
		"key":          ReadFields(&e.Key),
		"column":       yamlfile.String(&e.Column),
		"kind":         yamlfile.Parsed(&e.Kind, ParseKind),
		"when":         ReadFormula(func(text string) error { e.When = text; return nil }),
		"missing_from": yamlfile.Strings(&e.MissingFrom),
		"duplicate":    yamlfile.Bool(&e.Duplicate),
		"values":       ReadFields(&e.Values),
		"stored":       ReadFields(&e.Stored),
		"contents":     ReadFields(&e.Contents),
		"cap":          yamlfile.Parsed(&e.Cap, ParseCap),
		"verdict":      yamlfile.Parsed(&e.Verdict, ParseVerdict),
		"reason":       yamlfile.String(&e.Reason),
		"owner":        yamlfile.String(&e.Owner),
		"comment":      yamlfile.String(&e.Comment),
		"author":       yamlfile.String(&e.Author),
		"date":         yamlfile.Parsed(&e.Date, optionalDate),
		"expires":      yamlfile.Parsed(&e.Expires, optionalDate),
	}
	return r
}

func (r *entryReader) read(node *yamlfile.Node) (*Entry, error) {
	r.entry = Entry{}
	if err := yamlfile.Fields(node, r.fields); err != nil {
		return nil, err
	}
	entry := r.entry
	if entry.FollowsUp() && yamlfile.Get(node, "scope") == nil && len(entry.Values)+len(entry.Contents) == 0 {
		entry.Scope = AnyValue
	}
	if entry.ID == "" {
		entry.ID = entry.usualID()
	}
	return &entry, entry.Check()
}

// ParseScope reads the name of a scope.
func ParseScope(text string) (Scope, error) {
	at := slices.Index(ScopeNames, text)
	if at < 0 {
		return 0, fmt.Errorf("unknown scope %s; %s", words.Quote(text), words.Suggest(text, ScopeNames))
	}
	return Scope(at), nil
}

// ParseKind checks the name of a kind of difference, which may be empty.
func ParseKind(text string) (string, error) {
	if text != "" && !slices.Contains(compare.KindNames, text) {
		return "", fmt.Errorf("unknown kind %s; %s", words.Quote(text), words.Suggest(text, compare.KindNames))
	}
	return text, nil
}

// ParseCap reads the cap of a pattern.
func ParseCap(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("a cap is a number of differences above 0, not %s", words.Quote(text))
	}
	return n, nil
}

// ParseOptionalCap is ParseCap for someone who may also take a cap away.
func ParseOptionalCap(text string) (int, error) {
	if text == "" || text == "none" {
		return 0, nil
	}
	return ParseCap(text)
}

func optionalDate(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	return words.ParseDate(text)
}

// ReadFormula passes on the text of a formula in a YAML file.
func ReadFormula(use func(string) error) yamlfile.Reader {
	return func(node *yamlfile.Node) error {
		// YAML takes the ! of an unquoted `!blank(a) && b` for a tag, and drops that word.
		if strings.HasPrefix(node.Tag, "!") && !strings.HasPrefix(node.Tag, "!!") {
			return errors.New("put quotes around a formula that starts with !, or write not")
		}
		return yamlfile.Text(use)(node)
	}
}

// ReadFields reads a mapping of names to texts.
func ReadFields(into *[]Field) yamlfile.Reader {
	return func(node *yamlfile.Node) error {
		*into = slices.Grow(*into, len(node.Content)/2)
		return yamlfile.Pairs(node, func(name, value *yamlfile.Node) error {
			*into = append(*into, Field{Name: name.Value})
			return yamlfile.String(&(*into)[len(*into)-1].Text)(value)
		})
	}
}

// render writes the entry over a mapping.
func (e *Entry) render(node *yamlfile.Node) {
	// When two branches add one line each at one place, keeping both lines resolves the conflict.
	if e.FollowsUp() && len(node.Content) == 0 {
		yamlfile.Inline(node)
	}
	var scope, missing, duplicate, limit *yamlfile.Node
	if e.Scope != Pinned {
		scope = yamlfile.Scalar(e.Scope.String())
	}
	if len(e.MissingFrom) > 0 {
		missing = yamlfile.InlineList(e.MissingFrom)
	}
	if e.Duplicate {
		duplicate = yamlfile.Bare("true")
	}
	if e.Cap > 0 {
		limit = yamlfile.Bare(strconv.Itoa(e.Cap))
	}
	yamlfile.Set(node, "id", textNode(e.ID))
	yamlfile.Set(node, "scope", scope)
	yamlfile.Set(node, "table", tablesNode(e.Tables))
	yamlfile.Set(node, "key", FieldsNode(e.Key))
	yamlfile.Set(node, "column", textNode(e.Column))
	yamlfile.Set(node, "kind", textNode(e.Kind))
	yamlfile.Set(node, "when", textNode(e.When))
	yamlfile.Set(node, "missing_from", missing)
	yamlfile.Set(node, "duplicate", duplicate)
	yamlfile.Set(node, "values", FieldsNode(e.Values))
	yamlfile.Set(node, "stored", FieldsNode(e.Stored))
	yamlfile.Set(node, "contents", FieldsNode(e.Contents))
	yamlfile.Set(node, "cap", limit)
	yamlfile.Set(node, "verdict", textNode(e.Verdict))
	yamlfile.Set(node, "reason", textNode(e.Reason))
	yamlfile.Set(node, "owner", textNode(e.Owner))
	yamlfile.Set(node, "comment", textNode(e.Comment))
	yamlfile.Set(node, "author", textNode(e.Author))
	yamlfile.Set(node, "date", dateNode(e.Date))
	yamlfile.Set(node, "expires", dateNode(e.Expires))
}

func tablesNode(tables []string) *yamlfile.Node {
	switch len(tables) {
	case 0:
		return nil
	case 1:
		return yamlfile.Scalar(tables[0])
	}
	return yamlfile.InlineList(tables)
}

func textNode(text string) *yamlfile.Node {
	if text == "" {
		return nil
	}
	return yamlfile.Scalar(text)
}

func dateNode(date time.Time) *yamlfile.Node {
	if date.IsZero() {
		return nil
	}
	return yamlfile.Bare(date.Format(time.DateOnly))
}

// FieldsNode writes what ReadFields reads, or returns nil if there are no fields.
func FieldsNode(fields []Field) *yamlfile.Node {
	if len(fields) == 0 {
		return nil
	}
	node := yamlfile.Inline(yamlfile.Map())
	for _, field := range fields {
		yamlfile.Set(node, field.Name, yamlfile.Scalar(field.Text))
	}
	return node
}
