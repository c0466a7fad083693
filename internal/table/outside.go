package table

import "sort"

// Outside is something that a source holds besides its table: a title, an unread
// sheet, or a value of the envelope around its records. Where two sources have anything
// of one group, all of that group is compared, by name.
type Outside struct {
	// Group is one of the constants below, or the path of the top of an envelope, such as /feed.
	Group string
	// Name is the same for its counterpart in another source: "title 2", or a path such as /feed/header/currency.
	Name string
	// Cells are a line's cells in their places, without the blank ones at its end. A value has one.
	Cells []string
	Place Place
	// Text is set if its file declares it to be text.
	Text bool
	// Unread is set for a part that was not read at all, and so can never be shown to agree.
	Unread bool
	// Doubt, if set, makes the line a difference unless every source has it alike.
	// It says why, and follows the line's name in a note: "looks like a row of data".
	Doubt string
	// LeftOut is set for a path of other records than those that were named. It has no cells,
	// and nothing at or below it is compared, though another source may have only one or none there.
	LeftOut bool
	// Skipped is set for a line that a setting leaves out. It is not compared, but a check may look at it.
	Skipped bool
	// Sections are those of its file, in order, if its pages have different titles. Only its first page title has them.
	Sections []Section
	// Statements are those of one account, if it is a balance in a bank's format.
	// Only the account's first such value has them.
	Statements []Statement
}

// Statement is what a bank says that an account held over a period. Its amounts are plain decimals.
type Statement struct {
	Account, Currency string
	// Opening or Closing may be empty. Moved is the sum of its booked entries.
	Opening, Closing, Moved string
	Opens, Closes           Place
	// Day is its last, in ISO 8601, and Rows counts its entries.
	Day  string
	Rows int
}

// Section is a run of pages with the same titles.
type Section struct {
	// Line is where it starts.
	Line int
	// Title is what its titles say, and those of some other section do not.
	Title string
}

// SectionAt returns the position of the section that has a line.
func SectionAt(sections []Section, line int) int {
	return max(0, sort.Search(len(sections), func(i int) bool { return sections[i].Line > line })-1)
}

// The groups of what lies outside a table. Their items are named by the group and a
// number from 1, or for a sheet or a member by the group and its name.
const (
	Titles     = "title"
	PageTitles = "page title"
	Trailers   = "trailer"
	Sheets     = "sheet"
	Members    = "member"
	// FirstRow is a header that may be data, or whose order has a meaning. Its one item has the group's name.
	FirstRow = "first row"
)
