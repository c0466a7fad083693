package sources

import (
	"context"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
)

// partNames are those that Spark, Hive, Trino, Snowflake, Redshift, BigQuery, Arrow and their like give
// to the parts of a table. A form's one group is what the table is called, if the name says.
var partNames = words.Pattern(`(?i)^(?:` + strings.Join([]string{
	`(?:(.*?)[-_. ]+)??(?:\d{4}_)?(?:part|chunk|shard)[-_. ]?(?:[mr]-)?\d+(?:[-_.].*)?`,
	`data[-_]\d{1,6}(?:[-_]\d{1,6})*`,
	`\d{6}_\d+(?:_copy_\d+)?`,
	`\d{8}_\d{6}_\d{5}_\w{5}[-_].*`,
	`(?:(.*?)[-_.])?(?:0\d{11}|\d+-of-\d+)`,
	`(?:[\d-]+-|data_)?[0-9a-f]{8}(?:-?[0-9a-f]{4}){4}[0-9a-f]{8}(?:[-_][\d_-]+)?`,
}, "|") + `)$`)

// partOf reports whether a file's stem is that of a part, and what it calls the table, if anything.
func partOf(stem string) (name string, isPart bool) {
	if !strings.ContainsAny(stem, "0123456789") {
		return "", strings.EqualFold(stem, "part")
	}
	found := partNames().FindStringSubmatch(stem)
	if found == nil {
		return "", false
	}
	return found[1] + found[2], true
}

func isNumber(stem string) bool { return stem != "" && strings.Trim(stem, "0123456789") == "" }

// mayBePart reports whether an entry is all that its file holds in the way of tables.
func (e *Entry) mayBePart() bool { return e.NoTable == "" && e.Table == "" && !e.sibling }

// fileAt returns the position of the first step that is no folder.
func (e *Entry) fileAt() int {
	return slices.IndexFunc(e.Steps, func(s Step) bool { return s.Kind != FolderStep })
}

// joinParts makes one entry of each table that is in several files. The entries'
// steps start in one folder, to which depth others lead.
func (o opener) joinParts(ctx context.Context, entries []Entry, depth int) []Entry {
	var here, partitions, joined []Entry
	var folders []string
	below := map[string][]Entry{}
	for _, e := range entries {
		if e.mayBePart() && e.isPartitioned() {
			partitions = append(partitions, e)
		}
	}
	isPartitioned := partitions != nil && areOfOneTable(partitions)
	if isPartitioned {
		joined = append(joined, join(partitions, depth))
	}
	for _, e := range entries {
		switch first := e.Steps[0]; {
		case isPartitioned && e.mayBePart() && e.isPartitioned():
		case first.Kind != FolderStep:
			here = append(here, e)
		default:
			if below[first.Name] == nil {
				folders = append(folders, first.Name)
			}
			e.Steps = e.Steps[1:]
			below[first.Name] = append(below[first.Name], e)
		}
	}
	joined = append(joined, o.joinFiles(ctx, here, depth)...)
	for _, folder := range folders {
		inner := o.joinParts(ctx, below[folder], depth+1)
		// A folder that holds one table in parts gives it its name.
		whole := (&Listing{Entries: inner}).Tables()
		isNamesake := len(whole) == 1 && whole[0].Parts && whole[0].depth == depth+1
		for _, e := range inner {
			if isNamesake && e.Parts {
				e.Steps = nil
			}
			e.Steps = slices.Concat([]Step{{FolderStep, folder}}, e.Steps)
			joined = append(joined, e)
		}
	}
	return joined
}

// isPartitioned reports whether there are folders before its file, and all are called name=value.
func (e *Entry) isPartitioned() bool {
	var folders []string
	for _, step := range e.Steps[:e.fileAt()] {
		folders = append(folders, step.Name)
	}
	return folders != nil && len(folderColumns(folders)) == len(folders)
}

// areOfOneTable reports whether no partition has two files with names of their own, as in orders and refunds.
func areOfOneTable(partitions []Entry) bool {
	names := map[string]string{}
	for _, e := range partitions {
		stem := Stem(e.Steps[e.fileAt()].Name)
		name, isPart := partOf(stem)
		if !isPart && !isNumber(stem) {
			name = strings.TrimRight(stem, "0123456789-_. ")
		}
		folder := strings.Join(e.files[0].folders, "/")
		if other, seen := names[folder]; seen && other != name {
			return false
		}
		names[folder] = name
	}
	return true
}

// joinFiles joins those of the files in one folder that have the names of parts, and one header.
func (o opener) joinFiles(ctx context.Context, entries []Entry, depth int) (joined []Entry) {
	var names []string
	parts := map[string][]Entry{}
	// Bare numbers are parts if they start at 0, and otherwise may be years or codes.
	fromZero := slices.ContainsFunc(entries, func(e Entry) bool { return strings.Trim(Stem(e.Steps[0].Name), "0") == "" })
	inFile := map[string]int{}
	for _, e := range entries {
		inFile[e.Steps[0].Name]++
	}
	for _, e := range entries {
		stem := Stem(e.Steps[0].Name)
		name, isPart := partOf(stem)
		isPart = isPart || fromZero && isNumber(stem)
		if !isPart || !e.mayBePart() || inFile[e.Steps[0].Name] > 1 {
			joined = append(joined, e)
			continue
		}
		if parts[name] == nil {
			names = append(names, name)
		}
		parts[name] = append(parts[name], e)
	}
	for _, name := range names {
		// Records leave out what they have no value for, so such parts have no header to go by.
		isNested := slices.ContainsFunc(parts[name][0].Kinds, func(k string) bool { return slices.Contains(nestedKinds, k) })
		if !isNested && !o.haveOneHeader(ctx, parts[name]) {
			joined = append(joined, parts[name]...)
			continue
		}
		whole := join(parts[name], depth)
		if name != "" {
			whole.Steps = []Step{{FileStep, name}}
		}
		joined = append(joined, whole)
	}
	return joined
}

// Joined returns the entry for the one table that all of a listing's are the parts of.
// Of their steps, the first few lead to it, and folders after those may be columns.
func (l *Listing) Joined(few int) Entry {
	first := &l.Entries[0]
	below := 0
	for _, step := range first.Steps[few:] {
		if step.Kind == FolderStep {
			below++
		}
	}
	depth := first.depth - below
	for _, e := range l.Entries {
		depth = min(depth, e.depth)
	}
	return join(l.Entries, max(0, depth))
}

// join returns the entry for a table in parts.
func join(parts []Entry, depth int) Entry {
	whole := Entry{Parts: true}
	whole.depth = depth
	for _, part := range parts {
		whole.Paths = append(whole.Paths, part.Paths...)
		whole.files = append(whole.files, part.files...)
		whole.Size += part.Size
		whole.Kinds = whole.Kinds.With(part.Kinds...)
		if whole.Fault == nil {
			whole.Fault = part.Fault
		}
	}
	whole.Paths = slices.Compact(whole.Paths)
	return whole
}
