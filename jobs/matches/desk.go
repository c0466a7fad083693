package matches

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/approval"
)

// Desk is a book's open rows, laid out for matching by hand. It never changes, and any goroutine may use it.
type Desk struct {
	Book
	Open []OpenRow
	// Suggestions have no row in common. Confirmed counts the other matches.
	Suggestions []Candidate
	Confirmed   int
	// OneYear is set if the dates of the open rows are so close that their months and days tell them apart.
	OneYear bool
	// Offers are the passes that the matches by hand have followed, and that the job lacks.
	Offers []Offer

	unpaired *compare.Unpaired
	byRecord map[*compare.Record]int
	byID     map[string]int
}

// OpenRow is a record that some source lacks.
type OpenRow struct {
	compare.UnpairedRow
	// ID is that of its difference.
	ID     string
	Amount match.Amount
	// Waits is the match of it that has yet to be approved, if there is one.
	Waits *Entry
	// Suggestion is the one that it is in, if any.
	Suggestion *Candidate
}

// Row returns that of its first source.
func (o *OpenRow) Row() Row { return Row{o.Record, o.Record.In.First()} }

// Candidate is some open rows that could be a match.
type Candidate struct {
	Rows []Row
	Why  string
	// Sure is set for a suggestion that matching would confirm, in a job that has none.
	Suggested, Sure bool
	// Rivals are set for a suggestion.
	Rivals []Rival
}

// Rival is a row that could take the place of one in a suggestion.
type Rival struct {
	Row Row
	Why string
}

// NewDesk reads all the open rows of a book. options are those that it was compared with.
func NewDesk(ctx context.Context, book Book, options compare.MatchOptions) (*Desk, error) {
	r := book.Result
	d := &Desk{Book: book, unpaired: r.Unpaired(options)}
	d.Open = make([]OpenRow, len(d.unpaired.Rows))
	d.byRecord = make(map[*compare.Record]int, len(d.Open))
	d.byID = make(map[string]int, len(d.Open))
	in, waiting, amount := r.Inspect(), book.Waiting(), r.ItemColumn(compare.ItemAmount)
	for i, row := range d.unpaired.Rows {
		own := &d.Open[i]
		*own = OpenRow{UnpairedRow: row, ID: in.ID(&r.Differences[row.Position]), Waits: waiting[row.Record]}
		if amount >= 0 {
			own.Amount, _ = match.AmountOf(in.Value(row.Record, row.Record.In.First(), amount))
		}
		d.byRecord[row.Record], d.byID[own.ID] = i, i
	}
	d.OneYear = d.withinAYear(in)
	d.takeMatches()
	if err := d.takeNearPairs(ctx); err != nil {
		return nil, err
	}
	d.Suggestions = slices.DeleteFunc(d.Suggestions, func(c Candidate) bool { return !d.isFree(&c) })
	for i := range d.Suggestions {
		for _, row := range d.Suggestions[i].Rows {
			d.Open[d.Index(row)].Suggestion = &d.Suggestions[i]
		}
	}
	d.Offers = book.offers(options.Calendar)
	return d, nil
}

func (d *Desk) withinAYear(in *compare.Inspector) bool {
	const months = 10
	column := d.Result.ItemColumn(compare.ItemDate)
	var first, last string
	for i := 0; column >= 0 && i < len(d.Open); i++ {
		row := d.Open[i].Row()
		if date := in.Plain(row.Record, row.Source, column); date != "" {
			first, last = min(cmp.Or(first, date), date), max(last, date)
		}
	}
	from, err := time.Parse(time.DateOnly, first)
	return err != nil || last < from.AddDate(0, months, 0).Format(time.DateOnly)
}

func (d *Desk) takeMatches() {
	m := d.Result.Matching
	if m == nil {
		return
	}
	for i := range m.Matches {
		one := &m.Matches[i]
		if one.Confirmed {
			if one.Pass != match.Balance && one.Pass != match.Earlier { // those are only set aside
				d.Confirmed++
			}
			continue
		}
		detail := m.Detail(one)
		suggestion := Candidate{Rows: d.Rows(one), Why: detail.Why, Suggested: true}
		for _, rival := range detail.Rivals {
			if m.IsOpen(rival.Row) {
				suggestion.Rivals = append(suggestion.Rivals, Rival{Row{m.Record(rival.Row), int(rival.Row.Source)}, rival.Why})
			}
		}
		d.Suggestions = append(d.Suggestions, suggestion)
	}
}

// takeNearPairs suggests what matching would find, in a result that was not matched.
func (d *Desk) takeNearPairs(ctx context.Context) error {
	if d.Result.WholeRows {
		return nil
	}
	pairs, err := d.unpaired.NearPairs(ctx)
	for _, pair := range pairs {
		suggestion := Candidate{Why: pair.Why, Suggested: true, Sure: pair.Sure}
		suggestion.Rows = []Row{firstOf(pair.Rows[0]), firstOf(pair.Rows[1])}
		for _, rival := range pair.Rivals {
			suggestion.Rivals = append(suggestion.Rivals, Rival{firstOf(rival.UnpairedRow), rival.Why})
		}
		d.Suggestions = append(d.Suggestions, suggestion)
	}
	return err
}

func firstOf(row compare.UnpairedRow) Row { return Row{row.Record, row.Record.In.First()} }

// isFree reports whether all of a candidate's rows are open, and none waits in another match.
func (d *Desk) isFree(c *Candidate) bool {
	return !slices.ContainsFunc(c.Rows, func(row Row) bool {
		at, open := d.byRecord[row.Record]
		return !open || d.Open[at].Waits != nil
	})
}

// Index returns the place of an open row.
func (d *Desk) Index(row Row) int { return d.byRecord[row.Record] }

// Find returns the place of the open row that has an id.
func (d *Desk) Find(id string) (at int, found bool) {
	at, found = d.byID[id]
	return at, found
}

// Gap returns the second source's amount in some open rows, less the first's.
func (d *Desk) Gap(rows []Row) (gap match.Amount) {
	for _, row := range rows {
		amount := d.Open[d.Index(row)].Amount
		if row.Source == 0 {
			amount = amount.Negated()
		}
		gap = gap.Plus(amount)
	}
	return gap
}

// Known returns the candidates of a row that take no search: its suggestion, and then its partner's rivals.
func (d *Desk) Known(at int) (found []Candidate) {
	own := &d.Open[at]
	if own.Suggestion == nil {
		return nil
	}
	found = append(found, *own.Suggestion)
	for _, rival := range own.Suggestion.Rivals {
		if rival.Row.Record.In&own.Record.In == 0 {
			found = d.addPair(found, own, rival.Row, rival.Why)
		}
	}
	return found
}

// Candidates returns the best few for a row, starting with those that are Known. The first call reads all the rows.
func (d *Desk) Candidates(ctx context.Context, at int) ([]Candidate, error) {
	const most = 8
	own, found := &d.Open[at], d.Known(at)
	if own.Waits != nil || d.Result.WholeRows {
		return nil, nil
	}
	others, err := d.unpaired.Candidates(ctx, own.Record, most)
	for _, other := range others {
		found = d.addPair(found, own, firstOf(other.UnpairedRow), other.Why)
	}
	return found, err
}

// addPair adds the candidate of two rows, unless it is there already.
func (d *Desk) addPair(found []Candidate, own *OpenRow, other Row, why string) []Candidate {
	pair := Candidate{Rows: []Row{own.Row(), other}, Why: why}
	if other.Source < pair.Rows[0].Source {
		slices.Reverse(pair.Rows)
	}
	repeats := func(c Candidate) bool {
		return len(c.Rows) == 2 && (c.Rows[0].Record == other.Record || c.Rows[1].Record == other.Record)
	}
	if !d.isFree(&pair) || slices.ContainsFunc(found, repeats) {
		return found
	}
	return append(found, pair)
}

// RefusalWaits reports whether a candidate has been refused, and that has yet to be approved.
func (d *Desk) RefusalWaits(c *Candidate) bool {
	waiting := d.ids(func(e *Entry) bool { return e.Apart && e.Standing().State == approval.Waiting })
	if waiting == nil {
		return false
	}
	id := d.entry(c.Rows, true, "").ID
	return slices.ContainsFunc(waiting, func(own string) bool { return strings.HasPrefix(own, id) })
}
