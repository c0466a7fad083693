package job

import (
	"cmp"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources"
)

// sources is about what is read, and what the rules make of it.
func (c *change) sources() {
	for _, was := range c.was.Sources {
		name := "source " + words.Quote(was.Name)
		at := slices.Index(c.now.SourceNames(), was.Name)
		if at < 0 {
			c.say("%s is no longer compared", name)
			continue
		}
		now := &c.now.Sources[at]
		c.origin(name, &was, now)
		c.reading(name, &was, now)
		c.checks(name, &was, now)
		for _, phrase := range now.Rules.LooserThan(was.Rules, c.isLenient) {
			c.say("%s %s", name, phrase)
		}
	}
	// More of a reference table can hide as much as less of it: it may be evidence, or a list of what to leave out.
	for _, was := range c.was.Tables {
		name := "reference table " + words.Quote(was.Name)
		now, err := c.now.Source(was.Name)
		if err != nil {
			continue // whatever used it has changed too
		}
		if c.isAnotherTable(&was, now) {
			c.say("%s is made in another way", name)
		}
		c.checks(name, &was, now)
	}
}

func (c *change) isAnotherTable(was, now *Source) bool {
	either := change{was: c.was, now: c.now}
	for _, pair := range [][2]*Source{{was, now}, {now, was}} {
		either.origin("", pair[0], pair[1])
		either.reading("", pair[0], pair[1])
	}
	return either.sentences != nil || !slices.Equal(was.Rules.Gist(), now.Rules.Gist())
}

// isLenient reports whether a column is ignored, or has settings of its own.
func (c *change) isLenient(column string) bool {
	o := &c.now.Compare
	own := o.Column(column)
	return table.FindName(o.Ignore, column) >= 0 || own.Tolerance != nil || own.As != table.AsFound ||
		own.FoldCase || own.AnyOrder
}

// origin is about where the job says that a source is. Files that are given for one run are no part of that.
func (c *change) origin(name string, was, now *Source) {
	for _, pattern := range was.Patterns {
		same := func(other string) bool { return path.Clean(other) == path.Clean(pattern) }
		if !slices.ContainsFunc(now.Patterns, same) {
			c.say("%s no longer reads %s", name, words.Quote(pattern))
		}
	}
	if was.URL != "" && hiddenURL(was.URL) != hiddenURL(now.URL) {
		c.say("%s has another url", name)
	}
	if was.Merge != nil && !reflect.DeepEqual(was.Merge, now.Merge) {
		c.say("%s is merged in another way", name)
	}
	if !slices.EqualFunc(was.Join, now.Join, table.SameName) {
		c.say("%s joins its files in another way", name)
	}
}

func (c *change) reading(name string, was, now *Source) {
	for _, setting := range sources.Settings {
		before, after := shownValues(setting, was), shownValues(setting, now)
		if !setting.Narrows || slices.Equal(before, after) || c.readsMore(setting, was, now) {
			continue
		}
		shown := func(values []string) string { return cmp.Or(words.QuoteAll(values), "none") }
		c.say("%s has %s %s, and had %s", name, fieldName(setting), shown(after), shown(before))
	}
}

// shownValues returns those of a setting as a recorded job has them, so that it is like the job itself.
func shownValues(setting sources.Setting, source *Source) (values []string) {
	for _, value := range setting.Get(&source.Options) {
		values = append(values, strings.TrimSpace(sqldb.HideSecrets(value)))
	}
	return values
}

// readsMore reports whether another value of a setting can only bring more to be compared.
func (c *change) readsMore(setting sources.Setting, was, now *Source) bool {
	before, after := setting.Get(&was.Options), setting.Get(&now.Options)
	switch setting.Name {
	case "nulls":
		return hasAll(before, after)
	case "skip-footer":
		return now.Options.Layout.SkipFooter < was.Options.Layout.SkipFooter
	case "range", "timezone":
		return after == nil
	case "layout":
		return before != nil && hasAll(after, before)
	case "sheet", "table":
		return before != nil && hasAll(after, before) || after == nil && c.now.ComparesMany()
	}
	return false
}

func hasAll(texts, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(text string) bool { return !slices.Contains(texts, text) })
}

// Narrowings names the reading settings that keep some of what the sources hold from being compared.
func (j *Job) Narrowings() (phrases []string) {
	for _, source := range j.Sources {
		for _, setting := range sources.Settings {
			if values := shownValues(setting, &source); setting.Narrows && values != nil {
				phrases = append(phrases, fieldName(setting)+" "+words.QuoteAll(values)+" in "+source.Name)
			}
		}
	}
	return phrases
}
