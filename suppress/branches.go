package suppress

import (
	"fmt"

	"github.com/tieout-dev/tieout/internal/words"
)

// Combine returns the change that does to our list what was done to theirs since
// both were base. It fails if both did different things to one entry.
func Combine(base, ours, theirs []*Entry) (Change, error) {
	change := List.Verbatim()
	was, own, other := textsByID(base), textsByID(ours), textsByID(theirs)
	var clashes []string
	for _, entry := range theirs {
		id := entry.ID
		switch {
		case other[id] == was[id] || other[id] == own[id]:
		case was[id] == "" && (own[id] == "" || entry.Comment != ""):
			change.Add = append(change.Add, *entry)
		case own[id] == was[id]:
			change.Replace = append(change.Replace, *entry)
		default:
			clashes = append(clashes, id+" ("+entry.Describe()+")")
		}
	}
	for _, entry := range base {
		id := entry.ID
		switch {
		case other[id] != "" || own[id] == "":
		case own[id] == was[id]:
			change.Remove = append(change.Remove, id)
		default:
			clashes = append(clashes, id+" ("+entry.Describe()+")")
		}
	}
	if clashes != nil {
		return change, fmt.Errorf("both branches changed %s", words.List(clashes))
	}
	return change, nil
}

// textsByID returns all that each entry says, without the layout of its file.
func textsByID(entries []*Entry) map[string]string {
	texts := make(map[string]string, len(entries))
	for _, entry := range entries {
		texts[entry.ID] = List.Line(entry)
	}
	return texts
}
