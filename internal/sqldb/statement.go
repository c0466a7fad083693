package sqldb

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var errSeveralStatements = errors.New("the query holds several statements; give one SELECT")

// Statement checks that a user's query is one statement that only selects, and
// returns it without the semicolons and comments around it. A read-only
// transaction is not enough: a second statement could end it, some statements
// write files, and SQL Server has none.
func (d *Dialect) Statement(query string) (string, error) {
	forbidden := strings.Fields("INTO " + d.forbidden)
	start, end := -1, 0
	ended := false
	var verb, previous string
	for _, t := range d.tokens(query) {
		word := strings.ToUpper(query[t.start:t.end])
		switch {
		case word == ";":
			ended = start >= 0
			continue
		case ended:
			return "", errSeveralStatements
		case verb == "" && word != "(":
			verb = word
			if !slices.Contains([]string{"SELECT", "WITH", "VALUES", "TABLE", "SHOW"}, verb) {
				return "", fmt.Errorf("the query starts with %.20q, and sources are only read; start it with SELECT or WITH",
					query[t.start:t.end])
			}
		case slices.Contains(forbidden, word) && previous != ".":
			return "", fmt.Errorf("the query holds %s, and sources are only read; give a query that only selects", word)
		}
		end = t.end
		previous = word
		if start < 0 {
			start = t.start
		}
	}
	if verb == "" {
		return "", errors.New("the query is empty; give a SELECT")
	}
	return query[start:end], nil
}

type token struct{ start, end int }

// tokens splits a query into words, strings, quoted names and marks, and leaves out comments.
func (d *Dialect) tokens(query string) (tokens []token) {
	next := regexp.MustCompile(
		`(?s)^(?:(\s+|` + d.comments + `)|` + d.quoted + `|'[^']*'|"[^"]*"|\d+(?:\.\d*)?(?:[eE]\d*)?|[\pL_@#][\pL\w$@#]*|.)`,
	)
	for at := 0; at < len(query); {
		found := next.FindStringSubmatchIndex(query[at:])
		end := at + found[1]
		switch text := query[at:end]; {
		case text == "/*":
			end = commentEnd(query, end)
		case found[2] >= 0:
		case len(text) > 1 && text[0] == '$':
			// A PostgreSQL string runs until its opening tag comes again.
			if length := strings.Index(query[end:], text); length >= 0 {
				end += length + len(text)
			}
			fallthrough
		default:
			tokens = append(tokens, token{at, end})
		}
		at = end
	}
	return tokens
}

// Comments that nest are matched by their opening mark alone.
const (
	flatComments    = `--[^\n]*|/\*.*?\*/`
	nestingComments = `--[^\r\n]*|/\*`
)

func commentEnd(query string, at int) int {
	for depth := 1; depth > 0 && at < len(query); at++ {
		switch query[at:min(at+2, len(query))] {
		case "/*":
			depth++
			at++
		case "*/":
			depth--
			at++
		}
	}
	return at
}
