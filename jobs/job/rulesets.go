package job

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/sources/rules"
)

// readRulesets defines the rulesets of a file's mapping, where an include may stand among them.
func (j *Job) readRulesets(file string) yamlfile.Reader {
	return func(node *yamlfile.Node) error {
		own := yamlfile.Map()
		err := yamlfile.Pairs(node, func(name, value *yamlfile.Node) error {
			if name.Value == "include" {
				return j.readIncludes(file)(value)
			}
			own.Content = append(own.Content, name, value)
			return nil
		})
		if err != nil {
			return err
		}
		return j.library.Define(file, own)
	}
}

// readIncludes loads the rulesets of the files that a file names. Each is loaded
// once, so two layers may include the same one.
func (j *Job) readIncludes(from string) yamlfile.Reader {
	return yamlfile.Each(yamlfile.Text(func(pattern string) error {
		if j.includesGiven {
			return nil
		}
		path, err := expand(pattern, func(string, bool) string { return "{date}" })
		if err != nil {
			return err
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(from), path)
		}
		if slices.ContainsFunc(j.Files(), func(loaded string) bool { return atomicfile.SamePlace(loaded, path) }) {
			return nil
		}
		text, err := j.includedText(path)
		if err != nil {
			return fmt.Errorf("%w; the path is relative to the file that includes it", err)
		}
		j.Included = append(j.Included, path)
		j.texts = append(j.texts, text)
		document, err := yamlfile.Parse(text)
		if err != nil {
			return yamlfile.In(path, err)
		}
		return j.readIncluded(path, document.Content[0])
	}))
}

// includedText returns the next file that the job includes.
func (j *Job) includedText(path string) ([]byte, error) {
	switch {
	case j.kept == nil:
		return os.ReadFile(path)
	case len(j.texts) < len(j.kept):
		return j.kept[len(j.texts)], nil
	}
	return nil, fmt.Errorf("%s was not included when the job was approved", path)
}

func (j *Job) readIncluded(path string, top *yamlfile.Node) error {
	if yamlfile.Get(top, "rulesets") == nil {
		return yamlfile.In(path, j.readRulesets(path)(top))
	}
	return yamlfile.In(path, yamlfile.Fields(top, map[string]yamlfile.Reader{
		"version":  yamlfile.Version(formatVersion),
		"rulesets": j.readRulesets(path),
		"include":  j.readIncludes(path),
	}))
}

// parseRules reads each source's rules, once every ruleset is known.
func (j *Job) parseRules() error {
	if err := j.library.Check(); err != nil {
		return err
	}
	for _, list := range [][]Source{j.Sources, j.Tables} {
		for i := range list {
			if source := &list[i]; source.ruleNodes != nil {
				var err error
				if source.Rules, err = j.library.Parse(j.Path, source.ruleNodes); err != nil {
					return err
				}
				source.ruleLists = []*rules.Rules{source.Rules}
			}
		}
	}
	for _, list := range j.ruleLists() {
		if list.node == nil {
			continue
		}
		var err error
		if list.parsed, err = j.library.Parse(j.Path, list.node); err != nil {
			return err
		}
	}
	return nil
}
