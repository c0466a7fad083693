package job

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/suppress"
)

// Loosening is one way in which a job can pass what another would not.
type Loosening struct {
	// Sentence says what changed, as in `column "fee" is ignored`. It holds no secret.
	Sentence string
	// OfGate is set if the sources are compared as before, and only the gate is easier to pass.
	OfGate bool
}

// LooserThan says how the job can pass what an earlier version would not. A change that only
// tightens it, or says the same in another way, yields nothing. One that cannot be shown to be
// harmless counts. Either job may come from FromText, or be under overrides.
func (j *Job) LooserThan(before *Job) []Loosening {
	var all []Loosening
	add := func(ofGate bool, sentences []string) {
		for _, sentence := range sentences {
			one := Loosening{Sentence: sentence, OfGate: ofGate}
			if !slices.Contains(all, one) {
				all = append(all, one)
			}
		}
	}
	everywhere := (&change{was: before, now: j}).ofComparing()
	add(false, everywhere)
	add(false, j.looserInTables(before, everywhere))
	add(true, (&change{was: before, now: j}).ofGate())
	add(true, j.Allowed.LooserThan(before.Allowed))
	add(true, (&change{was: before, now: j}).ofApproval())
	return all
}

// ComparesLessThan returns the sentences of the loosenings that are not just the gate's.
func (j *Job) ComparesLessThan(before *Job) (sentences []string) {
	for _, loosening := range j.LooserThan(before) {
		if !loosening.OfGate {
			sentences = append(sentences, loosening.Sentence)
		}
	}
	return sentences
}

// change gathers sentences on how a job is looser than it was.
type change struct {
	was, now  *Job
	sentences []string
}

func (c *change) say(format string, args ...any) {
	c.sentences = append(c.sentences, sqldb.HideSecrets(fmt.Sprintf(format, args...)))
}

// ofComparing is about one table, or about what the top of the job says of many.
func (c *change) ofComparing() []string {
	c.options(&c.was.Compare, &c.now.Compare)
	c.columns(&c.was.Compare, &c.now.Compare)
	c.looserMatch(&c.was.Compare.Match, &c.now.Compare.Match)
	c.sources()
	c.sentences = append(c.sentences, suppress.Loosened(c.was.Verdicts, c.now.Verdicts)...)
	return c.sentences
}

func (c *change) options(was, now *compare.Options) {
	for _, name := range now.Ignore {
		if table.FindName(was.Ignore, name) < 0 {
			c.say("%s is ignored", words.Quote(name))
		}
	}
	if !was.Tolerance.Covers(now.Tolerance) {
		c.say("the tolerance is %s, and was %s", now.Tolerance, toleranceName(was.Tolerance))
	}
	if was.Strict && !now.Strict {
		c.say("strict is off")
	}
	if now.ValuesOnly && !was.ValuesOnly {
		c.say("values_only is on")
	}
	for _, group := range now.Groups {
		alike := func(earlier compare.GroupOptions) bool {
			return table.SameName(earlier.Name, group.Name) && table.SameName(earlier.By, group.By)
		}
		if group.By != "" && !slices.ContainsFunc(was.Groups, alike) {
			c.say("the items of %s are paired by %s, in any order", words.Quote(group.Name), words.Quote(group.By))
		}
	}
}

func (c *change) columns(was, now *compare.Options) {
	for _, named := range slices.Concat(now.Columns, was.Columns) {
		if table.FindName(was.Ignore, named.Name) >= 0 || table.FindName(now.Ignore, named.Name) >= 0 {
			continue
		}
		before, after := was.Column(named.Name), now.Column(named.Name)
		name := words.Quote(named.Name)
		switch {
		case after.Text || after.Type() == before.Type():
		case after.Type() != "":
			c.say("column %s is compared as %s", name, after.Type())
		case before.Text:
			c.say("column %s is no longer compared as text", name)
		}
		if after.FoldCase && !before.FoldCase {
			c.say("column %s ignores letter case", name)
		}
		if after.AnyOrder && !before.AnyOrder {
			c.say("column %s ignores the order of its items", name)
		}
		c.tolerance(name, before, after)
	}
}

// tolerance sets that of a column against the one that it had, be either its own or the job's.
func (c *change) tolerance(name string, before, after compare.ColumnOptions) {
	applying := func(column compare.ColumnOptions, general *table.Tolerance) *table.Tolerance {
		if !column.TakesTolerance() {
			return nil
		}
		return cmp.Or(column.Tolerance, general)
	}
	if before.Tolerance == nil && after.Tolerance == nil && before.TakesTolerance() {
		return // what is said of the job's says all
	}
	was, now := applying(before, c.was.Compare.Tolerance), applying(after, c.now.Compare.Tolerance)
	switch {
	case !was.Covers(now):
		c.say("the tolerance of column %s is %s, and was %s", name, now, toleranceName(was))
	case was.Relative() && before.Tolerance == nil && after.Tolerance != nil:
		c.say("column %s has a tolerance of its own, %s, which applies to whole numbers too", name, now)
	}
}

func toleranceName(t *table.Tolerance) string { return cmp.Or(t.String(), noTolerance) }

// looserInTables is about what per_table says. What is so everywhere is not said again.
func (j *Job) looserInTables(before *Job, everywhere []string) (sentences []string) {
	if j.Pair != nil || j.perTable == before.perTable {
		return nil
	}
	seen := map[string]bool{}
	var globs []string
	for _, e := range slices.Concat(j.entries(), before.entries()) {
		if seen[table.FoldName(e.name)] {
			continue
		}
		seen[table.FoldName(e.name)] = true
		for _, name := range e.examples() {
			for _, sentence := range j.looserIn(name, before) {
				if !slices.Contains(everywhere, sentence) {
					sentences = append(sentences, "in "+words.Quote(e.name)+", "+sentence)
				}
			}
		}
		if e.isGlob() {
			globs = append(globs, e.name)
		}
	}
	return append(sentences, j.looserInOverlaps(before, globs, everywhere, sentences)...)
}

// looserInOverlaps is about the tables that two globs both fit, where it matters which outranks the other.
func (j *Job) looserInOverlaps(before *Job, globs, everywhere, said []string) (sentences []string) {
	for i, first := range globs {
		for _, second := range globs[i+1:] {
			name, found := overlap(first, second)
			if !found {
				continue
			}
			for _, sentence := range j.looserIn(name, before) {
				isSaid := func(other string) bool { return strings.HasSuffix(other, ", "+sentence) }
				if !slices.Contains(everywhere, sentence) && !slices.ContainsFunc(said, isSaid) {
					both := words.QuoteAll([]string{first, second})
					sentences = append(sentences, "in a table that fits both "+both+", "+sentence)
				}
			}
		}
	}
	return sentences
}

// examples returns names of tables that an entry fits. Those of a glob fit no narrower one.
func (e *entry) examples() []string {
	if name, plain := table.UnquoteGlob(e.name); plain {
		return []string{name}
	}
	fill := func(star string) string {
		return strings.NewReplacer("[*]", "*", "[?]", "?", "*", star, "?", unusual).Replace(e.name)
	}
	return []string{fill(strings.Repeat(unusual, 100)), fill("")}
}

func (j *Job) looserIn(name string, before *Job) []string {
	switch {
	case before.Skips(name):
		return nil
	case j.Skips(name):
		return []string{"nothing is compared: it is skipped"}
	}
	was, err := before.inherit(&Pair{Name: name})
	if err != nil {
		return nil // it compared nothing
	}
	now, err := j.inherit(&Pair{Name: name})
	if err != nil {
		return nil // it passes nothing
	}
	c := &change{was: was, now: now}
	for _, source := range j.SourceNames() {
		if called := j.calledIn(source, name); !table.SameName(called, before.calledIn(source, name)) {
			c.say("source %s reads the table %s", words.Quote(source), words.Quote(called))
		}
	}
	return c.ofComparing()
}

// calledIn returns what a source calls one of many tables.
func (j *Job) calledIn(source, name string) string {
	for _, e := range j.entriesOf(name) {
		if own := e.source(source); own != nil && own.table != "" {
			return own.table
		}
	}
	return name
}

// EasierThan says how the gate is easier to pass than it was.
func (g Gate) EasierThan(was Gate) []string {
	var c change
	if g.Needed() < was.Needed() {
		c.say("the gate needs %s, and needed %d", words.Count(g.Needed(), "clean day"), was.Needed())
	}
	if g.AllowUnchanged && !was.AllowUnchanged {
		c.say("the gate counts days whose inputs are unchanged")
	}
	return c.sentences
}

func (c *change) ofGate() []string {
	c.sentences = c.now.Gate.EasierThan(c.was.Gate)
	weekdays, dates := c.now.Calendar.OffBeyond(c.was.Calendar)
	for _, weekday := range weekdays {
		c.say("%s is in the weekend", weekday)
	}
	for _, date := range dates {
		c.say("%s is a holiday", date.Format(time.DateOnly))
	}
	return c.sentences
}
