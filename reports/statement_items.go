package reports

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/jobs/statement"
)

// accountItem is a reconciling item, and the name of its account.
type accountItem struct {
	account string
	*statement.Item
}

// items returns them by account, the oldest first.
func (d *drawnUp) items() (items []accountItem) {
	for _, a := range d.Accounts {
		for i := range a.Items {
			items = append(items, accountItem{a.Name, &a.Items[i]})
		}
	}
	return items
}

func (d *drawnUp) itemSection(name string, items []accountItem) Section {
	var item accountItem
	verdict := func(*cursor) output.Cell { return verdictCell(item.Verdict(), item.Open()) }
	fields := slices.Concat(
		when(d.hasAccounts(), textField("Account", func(*cursor) string { return item.account }).as(filterRole)),
		[]field{
			cellField("Date", func(*cursor) output.Cell { return dateCell(item.Date) }),
			cellField(ageHeading, func(at *cursor) output.Cell { return at.integer(item.Days) }).as(ageRole),
			textField("Class", func(*cursor) string { return d.Describe(item.Class) }).as(filterRole),
			textField("Text", func(*cursor) string { return item.Text }),
			cellField("Amount", func(*cursor) output.Cell { return d.amount(item.Amount) }).as(gapRole),
			cellField("Verdict", verdict).as(filterRole),
			textField("Reason", (*cursor).reason),
		},
		when(d.of.has.owners, textField("Owner", (*cursor).owner).as(filterRole)),
		[]field{
			textField("Found at", func(at *cursor) string { return placeOf(at.Record, at.In.First()) }).as(referenceRole),
			idField,
		},
	)
	list := func(fields []field) output.Table {
		return tableOf(name, fields, func(at *cursor, emit func() error) error {
			for _, item = range items {
				d.of.move(at, item.Difference)
				if err := emit(); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return sectionOf(fields, list, 1)
}

// forSigning lists the open items apart from the explained ones, which a statement needs too. The largest come first.
func (d *drawnUp) forSigning(doc *Document) []string {
	items := d.items()
	if len(items) == 0 {
		return nil
	}
	slices.SortStableFunc(items, func(a, b accountItem) int { return b.Amount.Size().Compare(a.Amount.Size()) })
	open := slices.DeleteFunc(slices.Clone(items), func(item accountItem) bool { return !item.Open() })
	explained := slices.DeleteFunc(items, accountItem.Open)
	doc.Sections = slices.Clone(doc.Sections[:len(doc.Sections)-1])
	if len(open) > 0 {
		doc.Sections = append(doc.Sections, d.itemSection("Open items, largest first", open))
	}
	if len(explained) > 0 {
		doc.Sections = append(doc.Sections, d.itemSection("Explained items, largest first", explained))
	}
	return nil
}
