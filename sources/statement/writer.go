package statement

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/nested"
)

// entry is what the entries of all formats have in common.
type entry struct {
	line            int
	date, valueDate time.Time
	// amount is positive for money in, and nil if the file does not tell which way it went.
	amount   *apd.Decimal
	currency string
	// reference is the one that the parties gave the payment. Failing that, the bank's stands in.
	reference, bankReference string
	party, text              string
	// status is empty if the entry is booked.
	status   string
	reversal bool
}

// pending is the status of an entry that the bank expects to book.
const pending = "pending"

// leadingColumns start every table. The sharedColumns come next, where any entry fills them.
var (
	leadingColumns = []string{"account", "date", "value_date", "amount", "currency", "reference", "party", "text"}
	sharedColumns  = []string{"bank_reference", "status", "reversal", "statement"}
)

// ownSpace keeps the columns above apart from a file's fields of the same names.
// It is not UTF-8, so that no XML can declare it.
const ownSpace = " \xff"

// writer collects what a parser finds. For each statement, call open and then close.
// Between them, for each entry, call begin, add its further columns, and call end.
type writer struct {
	origin     table.Origin
	rows       *nested.Builder
	rowCount   int
	statements []Statement
	// closed counts the statements so far of each account.
	closed map[string]int
	// common are the fields of the leading and the shared columns.
	common []*nested.Field
	// moved are the fields whose values went to a common column. One that has none left is no column.
	moved   map[*nested.Field]bool
	tells   table.Tells
	outside []table.Outside
	doubts  []doubt
	// failure is the first error of adding a further column, which end returns.
	failure error
}

func newWriter(origin table.Origin) *writer {
	w := &writer{origin: origin, rows: nested.NewBuilder(), moved: map[*nested.Field]bool{}, closed: map[string]int{}}
	// Columns stand in the order in which they are mentioned. So few reach no limit.
	w.rows.Begin()
	for _, name := range slices.Concat(leadingColumns, sharedColumns) {
		field, _ := w.rows.Root.Child([]byte(name), ownSpace)
		place, _ := w.rows.Enter(nested.Record, field)
		w.rows.Mention(place)
		w.common = append(w.common, field)
	}
	return w
}

// open starts a statement, which stays valid until the next is opened.
func (w *writer) open(line int) *Statement {
	place := table.Place{Origin: w.origin, Line: line}
	w.statements = append(w.statements, Statement{Place: place, FirstRow: w.rowCount})
	return w.current()
}

func (w *writer) current() *Statement { return &w.statements[len(w.statements)-1] }

// close checks that the statement's entries lead from its one balance to the other.
func (w *writer) close() {
	s := w.current()
	w.closed[s.Account]++
	if s.Opening == nil || s.Closing == nil {
		return
	}
	var reached apd.Decimal
	add(&reached, &s.Opening.Amount)
	add(&reached, &s.Movement)
	if reached.Cmp(&s.Closing.Amount) != 0 {
		const format = "the opening balance and the booked entries come to %s, but the closing balance is %s"
		w.doubt(s.Closing.Line, "statement-break", format, plain(&reached), plain(&s.Closing.Amount))
	}
}

func (w *writer) begin() { w.rows.Begin() }

// further adds a further column to the entry, unless its text is blank.
func (w *writer) further(name, text string) { w.furtherIn(nested.Record, w.rows.Root, name, text) }

// furtherIn is further for a value in a group of them.
func (w *writer) furtherIn(within nested.Place, parent *nested.Field, name, text string) {
	text = strings.TrimSpace(text)
	if text == "" || w.failure != nil {
		return
	}
	field, err := parent.Child([]byte(name), "")
	if err != nil {
		w.failure = err
		return
	}
	w.set(within, field, text, table.TypeText)
}

func (w *writer) set(within nested.Place, field *nested.Field, text string, kind table.Type) {
	if text == "" || w.failure != nil {
		return
	}
	var place nested.Place
	place, w.failure = w.rows.Enter(within, field)
	if w.failure == nil {
		w.rows.Set(place, []byte(text), kind)
	}
}

// end spools the entry that was begun.
func (w *writer) end(e *entry) error {
	s := w.current()
	var amount, reversal, turn string
	if e.amount != nil {
		amount = plain(e.amount)
	}
	if e.reversal {
		reversal = "true"
	}
	// Statements are compared by their position, so without this an entry could move between two unseen.
	if before := w.closed[s.Account]; before > 0 {
		turn = strconv.Itoa(before + 1)
	}
	cells := [...]struct {
		text string
		kind table.Type
	}{
		{s.Account, table.TypeText},
		{isoDate(e.date), table.TypeDate},
		{isoDate(e.valueDate), table.TypeDate},
		{amount, table.TypeNumber},
		{e.currency, table.TypeText},
		{cmp.Or(e.reference, e.bankReference), table.TypeText},
		{e.party, table.TypeText},
		{e.text, table.TypeText},
		{e.bankReference, table.TypeText},
		{e.status, table.TypeText},
		{reversal, table.TypeBool},
		{turn, table.TypeNumber},
	}
	for i, cell := range cells {
		w.set(nested.Record, w.common[i], cell.text, cell.kind)
	}
	if w.failure != nil {
		return onLine(e.line, w.failure)
	}
	s.Rows++
	w.rowCount++
	switch {
	case e.status != "":
		w.doubt(e.line, "not-booked", "an entry is not booked; it is a row all the same, and the column \"status\" says so")
	case e.amount != nil:
		add(&s.Movement, e.amount)
	}
	return onLine(e.line, w.rows.End(e.line))
}

// keep puts the values of an envelope outside the table. Its top element is called root.
func (w *writer) keep(root string, envelope *nested.Envelope) {
	w.outside = append(w.outside, envelope.Outside("/"+root, w.origin, nil)...)
}

// table returns what was collected from a file in the format with a title.
func (w *writer) table(ctx context.Context, title string) (*table.Table, error) {
	t, err := nested.Table(ctx, w.origin, nested.Piece{Rows: w.rows})
	if err != nil {
		return nil, err
	}
	optional := slices.Clone(sharedColumns)
	for field := range w.moved {
		optional = append(optional, field.Path())
	}
	slices.Sort(optional)
	part := t.Parts[0]
	var columns []table.Column
	var fields []int
	for c, column := range t.Columns {
		if _, found := slices.BinarySearch(optional, column.Name); !found || column.Types != 0 {
			columns = append(columns, column)
			fields = append(fields, part.Fields[c])
		}
	}
	t.Columns, part.Fields = columns, fields
	for c, name := range table.DistinctNames(t.Names()) {
		t.Columns[c].Name = name
	}
	t.Tells = w.tells
	t.Outside = w.outside
	t.Notes = append([]note.Note{w.summary(title)}, w.warnings()...)
	return t, nil
}

// discard releases the rows of a file that could not be read to its end.
func (w *writer) discard(ctx context.Context) {
	if t, err := nested.Table(ctx, w.origin, nested.Piece{Rows: w.rows}); err == nil {
		_ = t.Close()
	}
}

// addText puts a value that is no number in an envelope, unless it is blank.
func addText(envelope *nested.Envelope, name, text string, line int) {
	if strings.TrimSpace(text) == "" {
		return
	}
	envelope.Enter(name)
	envelope.AddText([]byte(text), line)
	envelope.Leave()
}
