package job

import (
	"errors"
	"os"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/sources"
)

// A url that is more than one variable, and has no scheme of its own, may hold a password anywhere.
var onlyVariable = words.Pattern(`^\$\{\w+\}$`)

// errNoPath stands in for what was given, which it must not repeat.
var errNoPath = errors.New("this is no file, and is not repeated here because it may hold a password; " +
	"give a database as postgres://user:password@host:port/database, " +
	"or likewise with mysql://, sqlserver://, oracle:// or trino://, and in a job as its url")

// checkPath refuses a path that names nothing, and looks like a way to log in to a database.
func checkPath(path, onDisk string) error {
	if _, err := os.Stat(onDisk); err != nil && sqldb.HoldsSecret(path) {
		return errNoPath
	}
	return nil
}

// Check refuses another program's connection string, or a mistyped URL, without repeating it.
func (a Argument) Check() error {
	if sources.IsURL(a.Path) {
		return nil
	}
	return checkPath(a.Path, a.Path)
}

// Text returns the job's file as it was read, followed by those that it includes, without
// secrets: passwords, even in comments and queries, and the arguments of its command.
func (j *Job) Text() ([]byte, error) {
	texts, err := j.safeTexts()
	return joinTexts(texts), err
}

func (j *Job) safeTexts() (all []string, err error) {
	for i, path := range append([]string{j.Path}, j.Included...) {
		text := j.texts[i]
		document, err := yamlfile.Parse(text)
		if err != nil {
			return nil, yamlfile.In(path, err)
		}
		if redact(document, "") {
			if text, err = yamlfile.Format(document); err != nil {
				return nil, err
			}
		}
		all = append(all, string(text))
	}
	return all, nil
}

const hidden = "***"

// hiddenURL returns a source's url as it is recorded.
func hiddenURL(url string) string {
	if !sources.IsURL(url) && !onlyVariable().MatchString(url) {
		return hidden
	}
	return sqldb.HideSecrets(url)
}

// redact hides the secrets in the value of a field, and reports whether there were any.
func redact(node *yamlfile.Node, field string) (changed bool) {
	set := func(text *string, to string) {
		changed = changed || *text != to
		*text = to
	}
	for _, text := range []*string{&node.Value, &node.HeadComment, &node.LineComment, &node.FootComment} {
		set(text, sqldb.HideSecrets(*text))
	}
	if field == "url" && len(node.Content) == 0 && node.Alias == nil {
		set(&node.Value, hiddenURL(node.Value))
	}
	for i, child := range node.Content {
		name := ""
		switch list := yamlfile.IsList(node); {
		case list && field == "then" && i > 0 && child.Alias == nil:
			set(&child.Value, hidden)
		case !list && i%2 == 1:
			name = node.Content[i-1].Value
		}
		changed = redact(child, name) || changed
	}
	return changed
}

// withoutQuotedSecrets hides the secrets in whatever an error quotes from the job's files.
func (j *Job) withoutQuotedSecrets(err error) error {
	message := err.Error()
	var hide func(*yamlfile.Node)
	hide = func(node *yamlfile.Node) {
		message = sqldb.HideQuoted(message, node.Value)
		for _, child := range node.Content {
			hide(child)
		}
	}
	for _, text := range j.texts {
		if document, err := yamlfile.Parse(text); err == nil {
			hide(document)
		}
	}
	if message == err.Error() {
		return err
	}
	return errors.New(message)
}
