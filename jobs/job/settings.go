package job

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources"
)

// CheckRepeats refuses overrides that give one thing two values, of which the last would win unseen.
func (o Overrides) CheckRepeats() error {
	for i, s := range o.Settings {
		clashes := func(other Setting) bool {
			return other.Name == s.Name && other.Source == s.Source && other.Value != s.Value
		}
		switch {
		case sources.SettingNamed(s.Name).Many || !slices.ContainsFunc(o.Settings[:i], clashes):
		case s.Source == "":
			return fmt.Errorf("--%s is given twice; give it once, or once for each source as --%[1]s SOURCE=VALUE", s.Name)
		default:
			return fmt.Errorf("--%s is given twice for source %s; give it once", s.Name, words.Quote(s.Source))
		}
	}
	amounts := map[string]string{}
	for _, text := range o.Tolerances {
		at := strings.LastIndexByte(text, '=')
		column, amount := table.FoldName(text[:max(0, at)]), text[at+1:]
		if earlier, given := amounts[column]; given && earlier != amount {
			return fmt.Errorf("--tolerance is given twice for the same columns, as %s and %s; "+
				"give it once for all, and once for each column as --tolerance COLUMN=AMOUNT",
				words.Quote(earlier), words.Quote(amount))
		}
		amounts[column] = amount
	}
	return nil
}

// CheckSettings refuses a reading setting that has no effect, since whoever gave it
// believes that it has. known has the kinds of the sources and tables that are open so far.
func (j *Job) CheckSettings(known map[string]sources.Kinds) error {
	for _, source := range slices.Concat(j.Sources, j.Tables) {
		for _, setting := range sources.Settings {
			check := settingCheck{job: j, known: known, setting: setting}
			if err := check.of(&source); err != nil {
				return err
			}
		}
	}
	return nil
}

// settingCheck finds out whether one setting has an effect where it is given.
type settingCheck struct {
	job     *Job
	known   map[string]sources.Kinds
	setting sources.Setting
}

func (c settingCheck) of(source *Source) error {
	switch {
	case c.setting.Get(&source.Options) == nil:
		return nil
	case c.isForMany(source):
		c.log(source)
		return nil
	case c.mayApply(source):
		return nil
	}
	cause := c.cause(source)
	// A value that several sources have was meant for whichever it suits. Jobs are saved that way.
	suitsAnother := slices.ContainsFunc(c.job.Sources, func(other Source) bool {
		return c.sameValue(source, &other) && (c.mayApply(&other) || c.isReplaced(&other))
	})
	switch {
	case c.isFlagged(source.Name):
		return fmt.Errorf("--%s cannot apply: %s; leave it out, or name another source", c.setting.Name, cause)
	case suitsAnother || c.isReplaced(source):
		return nil
	case c.isFlagged("") && slices.Contains(c.job.SourceNames(), source.Name):
		return fmt.Errorf("--%s applies to no source: %s; leave it out", c.setting.Name, cause)
	}
	return fmt.Errorf("%s: %s cannot apply: %s; remove it", c.job.Path, fieldName(c.setting), cause)
}

func (c settingCheck) cause(source *Source) string {
	return fmt.Sprintf("it is for %s, and source %s is %s",
		c.setting.KindsFor(&source.Options), words.Quote(source.Name), c.kindsOf(source))
}

// isForMany reports whether a source has the setting for more tables than the one that it reads.
func (c settingCheck) isForMany(source *Source) bool {
	isFlagged := c.isFlagged("") || c.isFlagged(source.Name)
	return source.location != nil && (isFlagged || !slices.Contains(source.required, c.setting.Name))
}

// log records whether a setting for many tables applies to this one, if that is known by now.
func (c settingCheck) log(source *Source) {
	if c.kindsOf(source) == nil || PicksTables(c.setting.Name) {
		return
	}
	var miss error
	if !c.mayApply(source) {
		miss = errors.New(c.cause(source))
	}
	switch log := c.job.Optional; {
	case c.isFlagged(source.Name):
		log.OfFlag("--" + c.setting.Name + " for source " + words.Quote(source.Name)).Tried(miss)
	case c.isFlagged(""):
		log.OfFlag("--" + c.setting.Name).Tried(miss)
	default:
		// A value that several sources have was meant for whichever it suits.
		values := words.QuoteAll(c.setting.Get(&source.Options))
		log.OfJob(c.job.Path + ": " + fieldName(c.setting) + " " + values).Tried(miss)
	}
}

// PicksTables reports whether a reading setting says which of many tables are compared.
func PicksTables(setting string) bool {
	return setting == "table" || setting == "sheet" || setting == "member"
}

// kindsOf returns what a source is made of, or nil if that is not known yet.
func (c settingCheck) kindsOf(source *Source) sources.Kinds {
	switch {
	case source.location != nil && slices.ContainsFunc(source.location.Paths, sources.IsURL):
		return sources.Kinds{sources.DatabaseKind}
	case slices.ContainsFunc(source.Given, func(path string) bool { return !sources.IsURL(path) }):
		return c.known[source.Name]
	case len(source.Given) > 0 || source.URL != "":
		return sources.Kinds{sources.DatabaseKind} // pushdown compares one without opening it
	case source.Merge != nil:
		return sources.Kinds{"a merge"}
	}
	return c.known[source.Name]
}

func (c settingCheck) mayApply(source *Source) bool {
	kinds := c.kindsOf(source)
	return kinds == nil || c.setting.Applies(&source.Options, kinds)
}

func (c settingCheck) sameValue(a, b *Source) bool {
	return slices.Equal(c.setting.Get(&a.Options), c.setting.Get(&b.Options))
}

// isFlagged reports whether an override gives the setting to the named source, or with no name to all.
func (c settingCheck) isFlagged(source string) bool {
	return slices.ContainsFunc(
		c.job.flagged,
		func(s Setting) bool { return s.Name == c.setting.Name && s.Source == source },
	)
}

// isReplaced reports whether the setting is the job's own, written for another file than the source now has.
func (c settingCheck) isReplaced(source *Source) bool {
	return len(source.Given) > 0 && !c.isFlagged("") && !c.isFlagged(source.Name)
}
