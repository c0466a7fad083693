package formula

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"

	"github.com/tieout-dev/tieout/internal/words"
)

func patternFunctions() []function {
	return []function{
		{
			usage:   "matches(text, pattern)",
			about:   "Whether the pattern is found anywhere in the text.",
			example: `matches("XS0123", "^[A-Z]{2}\d+$")`,
			makes:   makesBool,
			build: withPattern(func(_ *Evaluator, _ *value, p *pattern, text []byte, _ []*value) *value {
				return boolean(p.Match(text))
			}),
		},
		{
			usage:   "extract(text, pattern)",
			about:   "The first match, or its first group if it has one. Blank if there is none.",
			example: `extract("ACME 4.25% 2031", "([\d.]+)%") == 4.25`,
			makes:   makesText,
			build: withPattern(func(e *Evaluator, out *value, p *pattern, text []byte, _ []*value) *value {
				groups := p.FindSubmatch(text)
				if groups == nil {
					return &blank
				}
				return e.setText(out, groups[min(1, len(groups)-1)])
			}),
		},
		{
			usage:   "replace_matches(text, pattern, new)",
			about:   "Replaces every match. `${1}` in the new text is the first group.",
			example: `replace_matches("Doe, Jo", "(.*), (.*)", "${2} ${1}") == "Jo Doe"`,
			makes:   makesText,
			build:   withPattern(replaceMatches),
		},
	}
}

type pattern struct {
	*regexp.Regexp
	// size is the most work that matching does for each byte.
	size int
}

const maxPatternSize = 20_000

func withPattern(call func(e *Evaluator, out *value, p *pattern, text []byte, args []*value) *value) builder {
	return func(c *compiler, f *function, args []*node) (*node, error) {
		p, err := compilePattern(string(c.constants.written(args[1].constant)))
		if err != nil {
			return nil, err
		}
		if !c.constants.spend(p.size * itemCost) {
			return nil, c.constants.err
		}
		return c.applyWith(f, args, func(e *Evaluator, out *value, args []*value) *value {
			text := e.written(args[0])
			if !e.spend(p.size * (len(text) + 1)) {
				return &blank
			}
			return call(e, out, p, text, args)
		}), nil
	}
}

func compilePattern(text string) (*pattern, error) {
	tree, err := syntax.Parse(text, syntax.Perl)
	var fault *syntax.Error
	if errors.As(err, &fault) {
		return nil, fmt.Errorf("%s is not a regular expression: %s at %s",
			words.Quote(text), fault.Code, words.Quote(fault.Expr))
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil || len(program.Inst) > maxPatternSize {
		return nil, fmt.Errorf("the pattern %s is too large; use smaller repeat counts", words.Quote(text))
	}
	compiled, err := regexp.Compile(text)
	return &pattern{compiled, len(program.Inst)}, err
}

func replaceMatches(e *Evaluator, out *value, p *pattern, text []byte, args []*value) *value {
	// Looking for each match may read the rest of the text.
	template := e.written(args[2])
	cost := p.size * (len(text) + 1)
	matches := p.FindAllSubmatchIndex(text, (budget-e.spent)/cost+1)
	if !e.spend(len(matches) * (cost + len(template) + bytes.Count(template, []byte("$"))*len(text))) {
		return &blank
	}
	start, end := len(e.buf), 0
	for _, match := range matches {
		e.buf = p.Expand(append(e.buf, text[end:match[0]]...), template, text, match)
		end = match[1]
	}
	e.buf = append(e.buf, text[end:]...)
	return e.setText(out, e.buf[start:])
}
