package job

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/sources"
)

// TableDraft is the draft of one of many tables. Its key is only set if it was found.
type TableDraft struct {
	Name string
	// Sources are those that its renames and selections go with.
	Sources []string
	// Answers are the reading settings that were given for this table alone.
	Answers []Setting
	Draft
}

// perTableNode returns what a new job says about each table.
func (j *Job) perTableNode(tables []TableDraft) *yamlfile.Node {
	all := yamlfile.Map()
	for _, t := range tables {
		settings := yamlfile.Map()
		if len(t.Key) > 0 && !slices.EqualFunc(t.Key, j.Compare.Key, table.SameName) {
			SetKey(t.Key)(settings)
		}
		if t.Match != nil {
			SetMatch(t.Match, t.Sources)(settings)
		}
		comment := t.writeSources(settings)
		j.writeTableChecks(settings, t)
		if len(settings.Content) == 0 && comment == "" {
			continue
		}
		name := table.QuoteGlob(t.Name)
		yamlfile.Set(all, name, settings).HeadComment = comment
		yamlfile.Fold(all, name)
	}
	if len(all.Content) == 0 {
		return yamlfile.Bare("") // not {}, so that lines can be added below it
	}
	return all
}

// writeSources adds what the draft says about each source, and returns the comments on their columns.
func (t TableDraft) writeSources(settings *yamlfile.Node) (comment string) {
	for _, answer := range t.Answers {
		setting := sources.SettingNamed(answer.Name)
		own := fieldsOf(settings, answer.Source)
		values := []string{answer.Value}
		if setting.Many {
			values = append(textsAt(own, fieldName(setting)), answer.Value)
		}
		writeSetting(own, setting, values)
	}
	for i, source := range t.Sources {
		if steps := t.rules(i, nil); steps != nil {
			yamlfile.Set(fieldsOf(settings, source), "rules", steps)
		}
		if guesses := t.guessesComment(i, " of "+source); guesses != "" && comment != "" {
			comment += "\n" + guesses
		} else {
			comment += guesses
		}
	}
	return comment
}
