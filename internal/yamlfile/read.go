// Package yamlfile reads and writes the YAML files that people also edit by hand.
//
// Every scalar is taken as the text that was typed, so 007 and 1.10 stay as they
// are, and every error has its line.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/tieout-dev/tieout/internal/words"
)

// Node is a part of a YAML file.
type Node = yaml.Node

// Error is a fault at a line of a file.
type Error struct {
	File string
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %v", Place(e.File, e.Line), e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// Place names a line of a file. What a flag gave has the flag for its file, and no line.
func Place(file string, line int) string {
	if line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}

// At gives err the line of a node, unless it is nil or has a line already.
func At(node *Node, err error) error {
	if _, placed := errors.AsType[*Error](err); err == nil || placed {
		return err
	}
	return &Error{Line: node.Line, Err: err}
}

// Errorf returns an error at the line of a node.
func Errorf(node *Node, format string, args ...any) error {
	return At(node, fmt.Errorf(format, args...))
}

// In names the file in an error that has a line but no file yet.
func In(file string, err error) error {
	var placed *Error
	if errors.As(err, &placed) && placed.File == "" {
		placed.File = file
	}
	return err
}

var conflictMark = words.Pattern(`(?m)^(<{7}|>{7}|={7})( |\r?$)`)

// Parse returns the document in text. Its one child is the top mapping, which
// is empty if the text is.
func Parse(text []byte) (*Node, error) {
	if bytes.Contains(text, []byte("=======")) || bytes.Contains(text, []byte("<<<<<<<")) ||
		bytes.Contains(text, []byte(">>>>>>>")) {
		if at := conflictMark().FindIndex(text); at != nil {
			return nil, &Error{
				Line: 1 + bytes.Count(text[:at[0]], []byte("\n")),
				Err:  errors.New("this is the mark of a merge conflict; resolve the conflict and remove the marks"),
			}
		}
	}
	var document, second Node
	decoder := yaml.NewDecoder(bytes.NewReader(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))))
	switch err := decoder.Decode(&document); {
	case errors.Is(err, io.EOF):
		return &Node{
			Kind:        yaml.DocumentNode,
			Line:        1,
			HeadComment: string(bytes.TrimSpace(text)),
			Content:     []*Node{Map()},
		}, nil
	case err != nil:
		return nil, syntaxError(err)
	}
	switch err := decoder.Decode(&second); {
	case err == nil && !IsNull(second.Content[0]):
		return nil, Errorf(&second, "a second document starts here; remove the line of dashes")
	case err != nil && !errors.Is(err, io.EOF):
		return nil, syntaxError(err)
	}
	if IsNull(document.Content[0]) {
		document.Content[0] = Map()
	}
	return &document, nil
}

func syntaxError(err error) error {
	var load *yaml.LoadError
	if !errors.As(err, &load) {
		return &Error{Line: 1, Err: err}
	}
	const remedy = "check the indentation, and put quotes around text with a colon, a brace or a #"
	err = fmt.Errorf("this is not valid YAML: %s; %s", load.Message, remedy)
	return &Error{Line: max(1, load.Mark.Line), Err: err}
}

func resolved(node *Node) *Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// IsNull reports whether nothing was written for a node.
func IsNull(node *Node) bool { return IsText(node) && node.Value == "" && node.Style == 0 }

// IsText reports whether a node is a single value.
func IsText(node *Node) bool { return resolved(node).Kind == yaml.ScalarNode }

// IsList reports whether a node is a list.
func IsList(node *Node) bool { return resolved(node).Kind == yaml.SequenceNode }

// Reader reads one node.
type Reader func(*Node) error

// Pairs visits the names and values of a mapping in order.
func Pairs(node *Node, visit func(name, value *Node) error) error {
	node = resolved(node)
	if IsNull(node) {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return Errorf(node, "expected lines of the form name: value here")
	}
	// A short mapping is searched sooner than it is hashed.
	const short = 32
	var places map[string]int
	if len(node.Content) > short {
		places = make(map[string]int, len(node.Content)/2)
	}
	for i := 0; i < len(node.Content); i += 2 {
		name := resolved(node.Content[i])
		if !IsText(name) {
			return Errorf(name, "expected a name here")
		}
		if first := firstPlace(node, i, places); first < i {
			line := resolved(node.Content[first]).Line
			return Errorf(name, "%s is already given on line %d; keep one", words.Quote(name.Value), line)
		}
		if err := visit(name, node.Content[i+1]); err != nil {
			return At(name, err)
		}
	}
	return nil
}

// firstPlace returns where a mapping first has the name that it has at i. places, if set, has the names before that.
func firstPlace(mapping *Node, i int, places map[string]int) int {
	name := resolved(mapping.Content[i]).Value
	if places == nil {
		first := 0
		for resolved(mapping.Content[first]).Value != name {
			first += 2
		}
		return first
	}
	if _, seen := places[name]; !seen {
		places[name] = i
	}
	return places[name]
}

// Fields reads a mapping whose names are fixed. An unknown name is an error.
func Fields(node *Node, fields map[string]Reader) error {
	return Pairs(node, func(name, value *Node) error {
		read, known := fields[name.Value]
		if !known {
			remedy := words.Suggest(name.Value, slices.Sorted(maps.Keys(fields)))
			return Errorf(name, "unknown field %s; %s", words.Quote(name.Value), remedy)
		}
		return read(value)
	})
}

// Each reads every item of a list. Anything else is a list of one.
func Each(read Reader) Reader {
	return func(node *Node) error {
		switch {
		case IsNull(node):
			return nil
		case !IsList(node):
			return At(node, read(node))
		}
		for _, item := range resolved(node).Content {
			if err := read(item); err != nil {
				return At(item, err)
			}
		}
		return nil
	}
}

// Text passes a single value to use.
func Text(use func(string) error) Reader {
	return func(node *Node) error {
		if !IsText(node) {
			return Errorf(node, "expected a single value here; put quotes around text that starts with { or [")
		}
		return At(node, use(resolved(node).Value))
	}
}

// Parsed stores a single value, converted by parse.
func Parsed[T any](into *T, parse func(string) (T, error)) Reader {
	return Text(func(text string) (err error) {
		*into, err = parse(text)
		return err
	})
}

// String stores a single value.
func String(into *string) Reader {
	return Text(func(text string) error { *into = text; return nil })
}

// Bool stores true or false.
func Bool(into *bool) Reader { return Parsed(into, words.ParseBool) }

// Strings stores a list of values.
func Strings(into *[]string) Reader {
	return Each(Text(func(text string) error { *into = append(*into, text); return nil }))
}

// Version checks that a file's format is not newer than this program's.
func Version(current string) Reader {
	return Text(func(text string) error {
		if text != current {
			return fmt.Errorf("the file has format version %s, and this tieout reads version %s; upgrade tieout",
				words.Quote(text), current)
		}
		return nil
	})
}
