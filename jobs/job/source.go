package job

import (
	"fmt"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/sources"
)

func (j *Job) readSources(into *[]Source) yamlfile.Reader {
	return func(node *yamlfile.Node) error {
		return yamlfile.Pairs(node, func(name, settings *yamlfile.Node) error {
			if !IsSourceName(name.Value) {
				return fmt.Errorf("%s cannot name a source; use letters, digits and _", words.Quote(name.Value))
			}
			if _, err := j.Source(name.Value); err == nil {
				return fmt.Errorf("%s names both a source and a table; rename one", words.Quote(name.Value))
			}
			source := Source{Name: name.Value}
			err := j.readSource(&source, settings)
			*into = append(*into, source)
			return err
		})
	}
}

func (j *Job) readSource(source *Source, settings *yamlfile.Node) error {
	fields := readingFields(&source.Options)
	fields["path"] = yamlfile.Strings(&source.Patterns)
	fields["url"] = yamlfile.String(&source.URL)
	fields["join"] = yamlfile.Strings(&source.Join)
	fields["merge"] = readMerge(&source.Merge)
	fields[expectField] = readChecks(&source.Expect)
	fields["rules"] = func(node *yamlfile.Node) error {
		source.ruleNodes = node
		return nil
	}
	var err error
	if yamlfile.IsText(settings) {
		err = fields["path"](settings)
	} else {
		err = yamlfile.Fields(settings, fields)
	}
	if len(source.Patterns) == 1 && sources.IsURL(source.Patterns[0]) && source.URL == "" {
		source.URL, source.Patterns = source.Patterns[0], nil
	}
	origins := 0
	for _, given := range []bool{len(source.Patterns) > 0, source.URL != "", source.Merge != nil} {
		if given {
			origins++
		}
	}
	if err == nil && origins != 1 {
		err = fmt.Errorf("source %s needs exactly one of path, url and merge", words.Quote(source.Name))
	}
	return err
}

// readingFields has one for each reading setting.
func readingFields(options *sources.Options) map[string]yamlfile.Reader {
	fields := map[string]yamlfile.Reader{}
	for _, setting := range sources.Settings {
		read := yamlfile.Text(func(text string) error { return setting.Set(options, text) })
		if setting.Many {
			read = yamlfile.Each(orPairs(read))
		}
		fields[fieldName(setting)] = read
	}
	return fields
}

// orPairs lets a mapping stand for the texts "name: value", as a layout is written.
func orPairs(read yamlfile.Reader) yamlfile.Reader {
	return func(node *yamlfile.Node) error {
		if yamlfile.IsText(node) {
			return read(node)
		}
		return yamlfile.Pairs(node, func(name, value *yamlfile.Node) error {
			joined := *value
			joined.Value = name.Value + ": " + value.Value
			return read(&joined)
		})
	}
}

func fieldName(setting sources.Setting) string { return strings.ReplaceAll(setting.Name, "-", "_") }
