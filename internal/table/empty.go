package table

// Tells is a set of the ways in which a feed tells one kind of nothing from another.
// Each counts only among feeds that share it: against a database, an empty
// element may stand for a null as well as for empty text.
type Tells uint8

// The ways of JSON and of XML.
const (
	TellsItems  Tells = 1 << iota // an empty list from null, and an empty item from a null one
	TellsAbsent                   // an empty element from an absent one
)

// KeepEmptyApart reports whether empty text is a value of its own among some tables.
func KeepEmptyApart(tables []*Table) bool {
	keepNull, common := true, TellsItems|TellsAbsent
	for _, t := range tables {
		keepNull = keepNull && t.KeepsNull
		common &= t.Tells
	}
	return keepNull || common != 0
}
