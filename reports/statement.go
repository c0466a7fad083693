package reports

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/statement"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

// Statement returns the reconciliation statement of a set of one table.
func Statement(s *tableset.Set) (*Document, error) {
	reviews := slices.Collect(s.Reviews())
	switch {
	case s.Err() != nil:
		return nil, s.Err()
	case len(reviews) != 1:
		return nil, errors.New("a statement is of one table; pick it with --table")
	}
	d, err := drawUp(newComparison(reviews[0], nil))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Job.Path, err)
	}
	return d.document(), nil
}

// drawnUp is a statement, and the comparison that it is of.
type drawnUp struct {
	*statement.Statement
	of *comparison
}

func drawUp(c *comparison) (*drawnUp, error) {
	s, err := statement.Of(c.Review)
	return &drawnUp{Statement: s, of: c}, err
}

// mostAccounts is how many have their statement in the summary. More are listed there, and stated in a section.
const mostAccounts = 4

// isTrivia reports whether someone who signs a statement can do without a note.
func isTrivia(n note.Note) bool {
	return n.Severity != note.Warning && n.Cause != review.LaterSuppressions
}

func (d *drawnUp) document() *Document {
	c := d.of
	doc := &Document{
		Title:    "Reconciliation statement: " + strings.TrimSuffix(c.Job.Name()+", "+c.tableName, ", "),
		Subtitle: subtitle(c.AsOf, c.Run),
		Headline: d.headline(),
		Facts:    d.facts(),
		Notes:    slices.DeleteFunc(c.AllNotes(), isTrivia),
		SignOff:  true,
		Sections: []Section{d.itemSection("Reconciling items", d.items())},
		Data:     d.data(),
		Checks:   d.checks,
	}
	if len(d.Accounts) > 1 {
		doc.Breakdowns = []Breakdown{d.overview()}
	}
	if len(d.Accounts) > mostAccounts {
		doc.Sections = slices.Insert(doc.Sections, 0, d.section())
	} else {
		for _, a := range d.Accounts {
			doc.Breakdowns = append(doc.Breakdowns, d.bridge(a))
			if len(a.Items) > 0 {
				doc.Breakdowns = append(doc.Breakdowns, d.ages(a))
			}
		}
	}
	doc.forSigning = d.forSigning
	items, unsettled, apart := d.counts()
	doc.Totals = []output.Total{{Name: "result", Value: output.TextCell(strings.ToLower(doc.Headline.Word))}}
	doc.count("items", items)
	doc.count("open", unsettled)
	doc.count("accounts_with_remainder", len(apart))
	return doc
}

// counts returns how many items there are, how many of them are open, and the accounts that have a remainder.
func (d *drawnUp) counts() (items, unsettled int, apart []*statement.Account) {
	for _, a := range d.Accounts {
		open, _ := a.Unsettled()
		items, unsettled = items+len(a.Items), unsettled+open
		if !a.Remainder.IsZero() {
			apart = append(apart, a)
		}
	}
	return items, unsettled, apart
}

func (d *drawnUp) headline() Headline {
	items, unsettled, apart := d.counts()
	h := Headline{Word: "NOT RECONCILED", Failed: true}
	switch open := d.of.Outcome.Open; {
	case len(apart) == 1:
		h.Text = "Nothing explains a remainder of " + string(d.amount(apart[0].Remainder).Text) + inAccount(apart[0])
	case len(apart) > 1:
		h.Text = words.Count(len(apart), "account") + " have a remainder that nothing explains"
	case d.of.failedChecks.open > 0:
		h.Text = d.of.WhyHeld(d.of.Outcome)
		h.Text = strings.ToUpper(h.Text[:1]) + h.Text[1:]
	case d.of.Status() == suppress.Empty:
		h.Text = "No source has a row"
	case unsettled > 0:
		h.Word = "OPEN"
		h.Text = fmt.Sprintf(
			"It adds up, with %s of %s not yet explained",
			words.Number(unsettled),
			words.Count(items, "item"),
		)
	case open > 0:
		h.Word, h.Text = "OPEN", "It adds up, with "+words.Count(open, "other open difference")
	case items == 0:
		h = Headline{Word: "RECONCILED", Text: "It adds up, and no item is outstanding"}
	default:
		h = Headline{Word: "RECONCILED", Text: "It adds up, with " + words.Count(items, "explained item")}
	}
	return h
}

func inAccount(a *statement.Account) string {
	if a.Name == "" {
		return ""
	}
	return " in " + a.Name
}

func (d *drawnUp) facts() []Fact {
	c := d.of
	_, unsettled, _ := d.counts()
	var others string
	if n := c.Outcome.Open - unsettled; n > 0 {
		others = words.Count(n, "difference") + " outside the items, such as a failed check or a rejected row"
	}
	return filled(slices.Concat(c.sourceFacts(), []Fact{
		{"Basis", d.basis()},
		{"Matches", c.matchesFact()},
		{"Carried", c.carriedFact()},
		{"Also open", others},
		approvalFact(c.Approvals),
	}))
}

// basis says where the figures come from, unless each source states its own.
func (d *drawnUp) basis() string {
	period := "in these files"
	if d.Since != "" {
		period = "since the run of " + d.Since
	}
	var sentences []string
	for _, a := range d.Accounts {
		for s, balance := range a.Balances {
			var sentence string
			switch balance.Basis {
			case statement.Stated:
				continue
			case statement.Movements:
				sentence = "Where no source states a balance, this reconciles the movements " + period + "."
			case statement.Derived:
				const format = "The source %s states no balance. Its derived one is the opening balance of %s, " +
					"plus its own movements %s."
				sentence = fmt.Sprintf(format, d.Sources[s], d.Sources[1-s], period)
			}
			if !slices.Contains(sentences, sentence) {
				sentences = append(sentences, sentence)
			}
		}
	}
	return strings.Join(sentences, " ")
}

// amount shows one with thousands marks and the decimals of them all.
func (d *drawnUp) amount(a match.Amount) output.Cell {
	alike := table.Value{Kind: table.Number, Text: match.Amount{}.Append(nil, d.Decimals)}
	return amountCells(a.Value(), alike)[0]
}

func (d *drawnUp) remainder(a *statement.Account) output.Cell {
	cell := d.amount(a.Remainder)
	cell.Mark = output.Explained
	if !a.Remainder.IsZero() {
		cell.Mark = output.Differs
	}
	return cell
}

func verdictCell(verdict string, open bool) output.Cell {
	switch {
	case verdict == suppress.Divergent:
		return output.Cell{Text: []byte("open"), Mark: output.Differs}
	case open:
		return output.Cell{Text: []byte(verdict + " (open)"), Mark: output.Differs}
	}
	return output.TextCell(verdict)
}

const remainderHeading = "Remainder that nothing explains"

var bridgeColumns = []string{"Line", "Verdict", "Items", "Amount"}

// bridge leads from an account's first balance to its second.
func (d *drawnUp) bridge(a *statement.Account) Breakdown {
	b := Breakdown{Name: "Reconciliation" + inAccount(a), Columns: bridgeColumns, Wide: true}
	total := func(label string, amount output.Cell) {
		b.Strong = append(b.Strong, len(b.Rows))
		b.Rows = append(b.Rows, []output.Cell{output.TextCell(label), {}, {}, amount})
	}
	total(d.Heading(a, 0), d.amount(a.Balances[0].Amount))
	for _, line := range a.Lines {
		way := "Add: "
		if line.Amount.Negative() {
			way = "Less: "
		}
		what := d.Describe(line.Class)
		row := []output.Cell{
			output.TextCell(way + strings.ToLower(what[:1]) + what[1:]),
			verdictCell(line.Verdict, line.Open),
			{},
			d.amount(line.Amount),
		}
		if line.Items > 0 {
			row[2] = countCell(line.Items)
		}
		b.Rows = append(b.Rows, row)
	}
	total("Adjusted", d.amount(a.Adjusted()))
	total(d.Heading(a, 1), d.amount(a.Balances[1].Amount))
	total(remainderHeading, d.remainder(a))
	if open, gross := a.Unsettled(); open > 0 {
		const format = "Not yet explained: %s of %s, for %s without their signs."
		b.Footnotes = []string{
			fmt.Sprintf(format, words.Number(open), words.Count(len(a.Items), "item"), d.amount(gross).Text),
		}
	}
	return b
}

// ages has a line for each class, and a column for each band that has an item.
func (d *drawnUp) ages(a *statement.Account) Breakdown {
	const bands = len(history.AgeBands)
	var amounts [statement.Gap + 1][bands]match.Amount
	var filled [statement.Gap + 1][bands]bool
	var totals [bands]match.Amount
	for i := range a.Items {
		item := &a.Items[i]
		band := history.BandOf(item.Days)
		amounts[item.Class][band], filled[item.Class][band] = amounts[item.Class][band].Plus(item.Amount), true
		totals[band] = totals[band].Plus(item.Amount)
	}
	b := Breakdown{Name: "Items by age" + inAccount(a), Columns: []string{"Class"}, Wide: true}
	var shown []int
	for band := history.BandOf(a.Items[len(a.Items)-1].Days); band <= history.BandOf(a.Items[0].Days); band++ {
		shown, b.Columns = append(shown, band), append(b.Columns, history.AgeBands[band].Name)
	}
	for class := range amounts {
		row := []output.Cell{output.TextCell(d.Describe(statement.Class(class)))}
		for _, band := range shown {
			var cell output.Cell
			if filled[class][band] {
				cell = d.amount(amounts[class][band])
			}
			row = append(row, cell)
		}
		if slices.Contains(filled[class][:], true) {
			b.Rows = append(b.Rows, row)
		}
	}
	row := []output.Cell{output.TextCell("All items")}
	for _, band := range shown {
		row = append(row, d.amount(totals[band]))
	}
	b.Strong, b.Rows = []int{len(b.Rows)}, append(b.Rows, row)
	return b
}

func (d *drawnUp) overview() Breakdown {
	b := Breakdown{Name: "Accounts", Wide: true}
	b.Columns = []string{"Account", d.Sources[0], "Items", d.Sources[1], "Remainder", "Not explained"}
	for _, a := range d.Accounts {
		first := a.Balances[0].Amount
		open, _ := a.Unsettled()
		b.Rows = append(b.Rows, []output.Cell{
			output.TextCell(a.Name), d.amount(first), d.amount(a.Adjusted().Minus(first)),
			d.amount(a.Balances[1].Amount), d.remainder(a), countCell(open),
		})
	}
	return b
}

func (d *drawnUp) hasAccounts() bool { return d.of.Result.ItemColumn(compare.ItemAccount) >= 0 }

// section has every account's bridge in one table.
func (d *drawnUp) section() Section {
	accounts := tableColumnAt(0, d.hasAccounts())
	var rows [][]output.Cell
	for _, a := range d.Accounts {
		for _, row := range d.bridge(a).Rows {
			rows = append(rows, accounts.row(a.Name, row...))
		}
	}
	columns := accounts.names("Account", bridgeColumns...)
	return Section{Table: output.TableOf("Statement", columns, rows), Lead: 1}
}

var classNames = [...]string{
	statement.InSecond: "in", statement.OutSecond: "out", statement.InFirst: "in", statement.OutFirst: "out",
	statement.Gap: "gap", statement.Tolerated: "tolerated", statement.WrittenOff: "written_off",
}

// data has the lines for programs. An account's first balance, its lines and its remainder add up to its second.
func (d *drawnUp) data() output.Table {
	columns := []string{"account", "line", "source", "basis", "verdict", "open", "items", "amount"}
	for _, band := range history.AgeBands {
		columns = append(columns, "age_"+strings.ReplaceAll(strings.TrimSuffix(band.Name, " days"), " ", "_"))
	}
	text := output.TextCell
	number := func(a match.Amount) output.Cell {
		return output.Cell{Text: a.Append(nil, d.Decimals), Value: a.Value()}
	}
	var rows [][]output.Cell
	for _, a := range d.Accounts {
		add := func(line string, amount match.Amount) []output.Cell {
			row := make([]output.Cell, len(columns))
			row[0], row[1], row[7] = text(a.Name), text(line), number(amount)
			rows = append(rows, row)
			return row
		}
		balance := func(s int) {
			row := add("balance", a.Balances[s].Amount)
			row[2], row[3] = text(d.Names[s]), text(a.Balances[s].Basis.String())
		}
		balance(0)
		for _, line := range a.Lines {
			row := add(classNames[line.Class], line.Amount)
			row[4], row[5], row[6] = text(line.Verdict), boolCell(line.Open), integerCell(line.Items)
			switch line.Class {
			case statement.InFirst, statement.OutFirst:
				row[2] = text(d.Names[0])
			case statement.InSecond, statement.OutSecond:
				row[2] = text(d.Names[1])
			case statement.Tolerated, statement.WrittenOff:
				continue
			}
			for band, amount := range line.ByAge {
				row[8+band] = number(amount)
			}
		}
		add("remainder", a.Remainder)
		balance(1)
	}
	return output.TableOf("Statement", columns, rows)
}

// checks has two cases for each account, and one for all else.
func (d *drawnUp) checks() (checks []Check) {
	_, unsettled, _ := d.counts()
	for _, a := range d.Accounts {
		details := d.bridge(a).table()
		remainder := Check{Name: "remainder" + inAccount(a), Details: details}
		if !a.Remainder.IsZero() {
			remainder.Failure = remainderHeading + ": " + string(d.amount(a.Remainder).Text)
		}
		items := Check{Name: "items" + inAccount(a), Details: details}
		if open, _ := a.Unsettled(); open > 0 {
			items.Failure = words.Count(open, "item") + " not yet explained"
		}
		checks = append(checks, remainder, items)
	}
	others := Check{Name: "other differences", Details: output.TableOf("", nil, nil)}
	if n := d.of.Outcome.Open - unsettled; n > 0 || d.of.Status() == suppress.Empty {
		others.Failure = d.of.headline().Text
	}
	return append(checks, others)
}
