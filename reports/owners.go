package reports

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

const ageHeading = "Age (days)"

const noOwner = "(" + suppress.Nobody + ")"

func (at *cursor) owner() string { return at.Owner() }

// comments has a line for each, with its author and date.
func (at *cursor) comments() string {
	var lines []string
	for _, comment := range at.Comments() {
		lines = append(lines, signed(comment.Note)+": "+comment.Comment)
	}
	return strings.Join(lines, "\n")
}

func signed(n suppress.Note) string {
	if n.Date.IsZero() {
		return n.Author
	}
	return strings.TrimSpace(n.Author + " " + n.Date.Format(time.DateOnly))
}

func (at *cursor) age() output.Cell {
	days, err := at.of.daysOld()
	if err != nil {
		return at.remark("n/a")
	}
	return at.integer(days(at.position))
}

func (s *shape) allFollowUpFields() []field {
	return []field{
		textField(suppress.OwnerHeading, (*cursor).owner).as(filterRole),
		textField("Comments", (*cursor).comments),
		cellField("Age", (*cursor).age).as(ageRole),
	}
}

// followUpFields come right after Reason, where an import looks for the owner.
func (s *shape) followUpFields() []field {
	all := s.allFollowUpFields()
	return slices.Concat(when(s.has.owners, all[0]), when(s.has.comments, all[1]))
}

func (s *shape) ageFields() []field {
	return when(s.has.ages, cellField(ageHeading, (*cursor).age).as(ageRole))
}

// withBlanks adds to the fields of a sheet those in which people give an owner or write a comment.
func (s *shape) withBlanks(fields []field) []field {
	at := verdictPlace(fields) + 2
	shown := len(s.followUpFields())
	blanks := slices.Concat(
		s.allFollowUpFields()[:1],
		when(s.has.comments, s.allFollowUpFields()[1]),
		[]field{cellField(suppress.CommentHeading, func(*cursor) output.Cell { return output.Cell{} })},
	)
	return slices.Concat(fields[:at], blanks, fields[at+shown:])
}

// verdictPlace returns the place of the verdict, which the reason follows.
func verdictPlace(fields []field) int { return suppress.VerdictColumn(fieldNames(fields)) }

// ownerTally counts open differences by owner, and then by the band of their age.
type ownerTally map[string]*[len(history.AgeBands)]int

// add counts a review's. days is nil if their ages do not matter.
func (t ownerTally) add(r *review.Review, days func(int) int) {
	for i, ruling := range r.Outcome.Rulings.All() {
		if !ruling.Open() {
			continue
		}
		owner := ruling.Owner()
		if t[owner] == nil {
			t[owner] = new([len(history.AgeBands)]int)
		}
		band := 0
		if days != nil {
			band = history.BandOf(days(i))
		}
		t[owner][band]++
	}
}

// groups has the owner with most first, and what nobody owns last.
func (t ownerTally) groups() []group {
	var groups []group
	for _, owner := range slices.Sorted(maps.Keys(t)) {
		g := group{name: owner}
		for _, n := range t[owner] {
			g.open += n
		}
		groups = append(groups, g)
	}
	if t[""] == nil {
		return largestFirst(groups)
	}
	return append(largestFirst(groups[1:]), groups[0])
}

func (t ownerTally) anyOwned() bool { return len(t) > 1 || len(t) == 1 && t[""] == nil }

// bandsInUse is how many of the bands it takes to hold the oldest difference.
func (t ownerTally) bandsInUse() int {
	used := 0
	for _, bands := range t {
		for band, n := range bands {
			if n > 0 {
				used = max(used, band+1)
			}
		}
	}
	return used
}

// breakdowns returns the tally as a table, unless nothing is owned and all is new.
func (t ownerTally) breakdowns() []Breakdown {
	bands := t.bandsInUse()
	b := Breakdown{Name: "Open differences by owner and age", Columns: []string{suppress.OwnerHeading, "Open"}}
	if bands < 2 {
		if !t.anyOwned() {
			return nil
		}
		b.Name, bands = "Open differences by owner", 0
	}
	for _, band := range history.AgeBands[:bands] {
		b.Columns = append(b.Columns, band.Name)
	}
	for _, g := range t.groups() {
		row := []output.Cell{output.TextCell(g.name), countCell(g.open)}
		if g.name == "" {
			row[0] = output.Cell{Text: []byte(noOwner), Mark: output.Remark}
		}
		for _, n := range t[g.name][:bands] {
			row = append(row, countCell(n))
		}
		b.Rows = append(b.Rows, row)
	}
	return []Breakdown{b}
}

// addOwners gives a summary its open differences by owner and age.
func (s *stack) addOwners(d *Document) {
	tally := ownerTally{}
	var lost error
	for _, c := range s.tables {
		var days func(int) int
		if c.HasPast() && c.Outcome.Open > 0 {
			var err error
			if days, err = c.daysOld(); err != nil {
				lost = err
			}
		}
		tally.add(c.Review, days)
	}
	if lost != nil {
		d.Notes = append(d.Notes, note.Warn("ages-lost", "differences count as new where their age is not known: %v", lost))
	}
	d.Breakdowns = append(d.Breakdowns, tally.breakdowns()...)
}

// ownerFacts count the open differences by owner, if any has one.
func (s *stack) ownerFacts() []Fact {
	if !s.has.owners {
		return nil
	}
	tally := ownerTally{}
	for _, c := range s.tables {
		tally.add(c.Review, nil)
	}
	if !tally.anyOwned() {
		return nil
	}
	groups := tally.groups()
	if last := &groups[len(groups)-1]; last.name == "" {
		last.name = noOwner
	}
	return []Fact{{"Open, by owner", groupList(groups, false)}}
}

// checkOwners refuses what looks like a misspelt owner, whose empty report would pass for good news.
func checkOwners(wanted []string, list []*suppress.Entry) (notes []note.Note, _ error) {
	known := suppress.Owners(list)
	for _, name := range wanted {
		same := func(owner string) bool { return strings.EqualFold(owner, name) }
		if suppress.IsNobody(name) || slices.ContainsFunc(known, same) {
			continue
		}
		unknown := "nothing is assigned to " + words.Quote(name)
		if near, found := words.Nearest(name, known); found {
			return nil, fmt.Errorf("%s; did you mean %s?", unknown, words.Quote(near))
		}
		notes = append(notes, note.Warn("unknown-owner", "%s", unknown))
	}
	return notes, nil
}

// pickWork narrows what is picked of each review to some owners' or to what is old enough.
// Unless verdicts were asked for, that is of what is open.
func (l *arranger) pickWork(only [][]int) error {
	notes, err := checkOwners(l.Owners, l.set.Listed.All())
	if err != nil {
		return err
	}
	l.notes = append(l.notes, notes...)
	for n, r := range l.reviews {
		days := func(int) int { return 0 }
		if l.MinAge > 0 && len(r.Result.Differences) > 0 {
			if days, err = r.DaysOld(); err != nil {
				return err
			}
		}
		if only[n] == nil {
			only[n] = positionsWhere(r, suppress.Ruling.Open)
		}
		only[n] = slices.DeleteFunc(only[n], func(i int) bool { return !l.Admits(r.Outcome.Rulings.At(i), days(i)) })
	}
	l.terms = append(l.terms, describeWork(l.Work, len(l.Verdicts) == 0))
	return nil
}

func describeWork(w job.Work, open bool) string {
	var parts []string
	if open {
		parts = append(parts, "open")
	}
	if len(w.Owners) > 0 {
		parts = append(parts, "assigned to "+strings.Join(w.Owners, " or "))
	}
	if w.MinAge > 0 {
		parts = append(parts, "at least "+words.Count(w.MinAge, "day")+" old")
	}
	return "that are " + words.List(parts)
}
