package formula

import (
	"bytes"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
)

func textFunctions() []function {
	return []function{
		{
			usage:   "text(value)",
			about:   "The value as it is written.",
			example: `text(1) + text(2) == "12"`,
			makes:   makesText,
			call:    concat,
		},
		{
			usage:   "concat(value...)",
			about:   "Joins values as they are written. A blank adds nothing.",
			example: `concat("XS", "007", nil) == "XS007"`,
			makes:   makesText,
			call:    concat,
		},
		{
			usage:   "upper(text)",
			about:   "In capitals.",
			example: `upper("café") == "CAFÉ"`,
			makes:   makesText,
			call:    changer(bytes.ToUpper),
		},
		{
			usage:   "lower(text)",
			about:   "In small letters.",
			example: `lower("EUR") == "eur"`,
			makes:   makesText,
			call:    changer(bytes.ToLower),
		},
		{
			usage:   "trim(text, characters?)",
			about:   "Without white space, or the given characters, at either end.",
			example: `trim("**A*B*", "*") == "A*B"`,
			makes:   makesText,
			call:    trimmer(bytes.Trim),
		},
		{
			usage:   "trim_left(text, characters)",
			about:   "Without the given characters at the start.",
			example: `trim_left("00A10", "0") == "A10"`,
			makes:   makesText,
			call:    trimmer(bytes.TrimLeft),
		},
		{
			usage:   "trim_right(text, characters)",
			about:   "Without the given characters at the end.",
			example: `trim_right("4.5%", "%") == 4.5`,
			makes:   makesText,
			call:    trimmer(bytes.TrimRight),
		},
		{
			usage:   "len(text)",
			about:   "The number of characters. For a list, use `count`.",
			example: `len("Zoë") == 3`,
			makes:   makesNumber,
			call: func(e *Evaluator, out *value, args []*value) *value {
				if args[0].kind == list {
					return e.failf("%s is a list; count its items with count()", e.quote(args[0]))
				}
				return out.setNumber(whole(utf8.RuneCount(e.written(args[0]))))
			},
		},
		{
			usage:   "left(text, count)",
			about:   "The first characters.",
			example: `left("XS0123", 2) == "XS"`,
			makes:   makesText,
			call: func(e *Evaluator, out *value, args []*value) *value {
				text := e.written(args[0])
				return e.setText(out, text[:offset(text, e.integer(args, 1))])
			},
		},
		{
			usage:   "right(text, count)",
			about:   "The last characters.",
			example: `right("XS0123", 4) == "0123"`,
			makes:   makesText,
			call: func(e *Evaluator, out *value, args []*value) *value {
				text := e.written(args[0])
				return e.setText(out, text[offset(text, utf8.RuneCount(text)-e.integer(args, 1)):])
			},
		},
		{
			usage:   "mid(text, start, count?)",
			about:   "The characters from a position. The first is 1.",
			example: `mid("US037833100", 3, 4) == "0378"`,
			makes:   makesText,
			call:    mid,
		},
		{
			usage:   "pad_left(text, width, character?)",
			about:   "Fills to a width on the left, with zeros unless told. A blank stays blank.",
			example: `pad_left(4, 3) == "004"`,
			makes:   makesText,
			call:    padder(true),
		},
		{
			usage:   "pad_right(text, width, character?)",
			about:   "The same, on the right.",
			example: `pad_right("DEUTDEFF", 11, "X") == "DEUTDEFFXXX"`,
			makes:   makesText,
			call:    padder(false),
		},
		{
			usage:   "replace(text, old, new)",
			about:   "Replaces every occurrence.",
			example: `replace("A-B-C", "-", "") == "ABC"`,
			makes:   makesText,
			call:    replace,
		},
		{
			usage:   "contains(text, part)",
			about:   "Whether the part is in the text. A blank is in nothing.",
			example: `contains("Acme Ltd", "Ltd")`,
			makes:   makesBool,
			call:    searcher(bytes.Contains),
		},
		{
			usage:   "starts_with(text, part)",
			about:   "Whether the text starts with the part.",
			example: `starts_with("XS0123", "XS")`,
			makes:   makesBool,
			call:    searcher(bytes.HasPrefix),
		},
		{
			usage:   "ends_with(text, part)",
			about:   "Whether the text ends with the part.",
			example: `ends_with("VOD.L", ".L")`,
			makes:   makesBool,
			call:    searcher(bytes.HasSuffix),
		},
	}
}

func concat(e *Evaluator, out *value, args []*value) *value {
	var few [8][]byte
	parts := few[:0]
	for _, arg := range args {
		parts = append(parts, e.written(arg))
	}
	return e.join(out, parts, nil)
}

func (e *Evaluator) join(out *value, parts [][]byte, separator []byte) *value {
	if !e.spend(len(parts) * len(separator)) {
		return &blank
	}
	start := len(e.buf)
	for i, part := range parts {
		if i > 0 {
			e.buf = append(e.buf, separator...)
		}
		e.buf = append(e.buf, part...)
	}
	return e.setText(out, e.buf[start:])
}

func changer(change func([]byte) []byte) implementation {
	return func(e *Evaluator, out *value, args []*value) *value {
		return e.setText(out, change(e.written(args[0])))
	}
}

func trimmer(trim func([]byte, string) []byte) implementation {
	return func(e *Evaluator, out *value, args []*value) *value {
		text := e.written(args[0])
		if len(args) == 1 {
			return e.setText(out, bytes.TrimSpace(text))
		}
		characters := e.written(args[1])
		if !e.spend(len(text) * len(characters)) {
			return &blank
		}
		return e.setText(out, trim(text, string(characters)))
	}
}

// offset returns where the character after the first n starts.
func offset(text []byte, n int) int {
	at := 0
	for ; n > 0 && at < len(text); n-- {
		_, size := utf8.DecodeRune(text[at:])
		at += size
	}
	return at
}

func mid(e *Evaluator, out *value, args []*value) *value {
	text := e.written(args[0])
	start := e.integer(args, 1)
	if start < 1 {
		return e.failf("mid cannot start at %d; the first character is 1", start)
	}
	text = text[offset(text, start-1):]
	if len(args) > 2 {
		text = text[:offset(text, e.integer(args, 2))]
	}
	return e.setText(out, text)
}

func padder(left bool) implementation {
	return func(e *Evaluator, out *value, args []*value) *value {
		text := e.written(args[0])
		character := []byte("0")
		if len(args) > 2 {
			character = e.written(args[2])
		}
		if utf8.RuneCount(character) != 1 {
			return e.failf("%s cannot pad; give one character", e.quote(args[2]))
		}
		missing := max(0, e.integer(args, 1)-utf8.RuneCount(text))
		if args[0].kind == table.Empty || !e.spend(missing*len(character)) {
			return &blank
		}
		if left {
			return e.join(out, [][]byte{bytes.Repeat(character, missing), text}, nil)
		}
		return e.join(out, [][]byte{text, bytes.Repeat(character, missing)}, nil)
	}
}

func replace(e *Evaluator, out *value, args []*value) *value {
	text := e.written(args[0])
	old := e.written(args[1])
	replacement := e.written(args[2])
	if len(old) > 0 && e.spend(bytes.Count(text, old)*len(replacement)) {
		text = bytes.ReplaceAll(text, old, replacement)
	}
	return e.setText(out, text)
}

func searcher(search func(text, part []byte) bool) implementation {
	return func(e *Evaluator, _ *value, args []*value) *value {
		part := e.written(args[1])
		return boolean(len(part) > 0 && search(e.written(args[0]), part))
	}
}
