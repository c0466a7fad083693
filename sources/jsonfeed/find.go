package jsonfeed

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/nested"
)

// candidate is a value that may hold the records.
type candidate struct {
	steps []string
	read  reading
	count int
}

func pathOf(steps []string) string { return "/" + strings.Join(steps, "/") }

func choices(candidates []candidate) []nested.Choice {
	var all []nested.Choice
	for _, c := range candidates {
		all = append(all, nested.Choice{Path: pathOf(c.steps), Count: c.count})
	}
	return all
}

// candidates returns where the records may be, in or below the object that the
// steps lead to. Where two readings are possible it takes the one that leaves
// nothing out, or returns both.
func (f *feed) candidates(steps []string, members []member) []candidate {
	if f.keyed(members) {
		return []candidate{{steps, asKeyed, len(members)}}
	}
	whole := []candidate{{steps, asRecord, 1}}
	if len(members) > table.MaxColumns {
		return whole
	}
	leads, hollow, own := f.survey(steps, members)
	held := func(c candidate) bool { return nested.Container(c.steps[len(steps)]) }
	if len(leads) == 0 {
		// An empty array, or a lone object, is the data only if little else could be.
		if len(hollow) != 1 || nested.Judge(own, 0) != nested.Wrapper {
			return whole
		}
		if len(own) == 0 || len(own) == 1 && hollow[0].count == 0 || held(hollow[0]) {
			return hollow
		}
		return whole
	}
	count := 0
	for _, lead := range leads {
		count += lead.count
	}
	reading := nested.Judge(own, count)
	named := slices.ContainsFunc(leads, held)
	switch {
	case reading == nested.OneRecord && (!named || leads[0].steps[len(steps)] == "items"): // An order has items.
		return whole
	case reading == nested.Unclear && !named:
		return append(whole, leads...)
	}
	return leads
}

// few things in a header do not make it the data.
const few = 20

// survey sorts an object's members into those that lead to repeating records,
// those that could hold one record or none, and the names of its own fields.
func (f *feed) survey(steps []string, members []member) (leads, hollow []candidate, own []string) {
	for _, m := range members {
		c := candidate{steps: append(slices.Clip(steps), m.name), count: m.count}
		inner := []candidate{c}
		repeats := m.kind == '[' && (f.firstItem(m) == '{' || f.firstItem(m) == '[')
		if m.kind == '{' {
			inner = f.candidates(c.steps, f.inside(m))
			c = inner[len(inner)-1]
			repeats = c.read != asRecord && c.count > 0
		}
		switch header := nested.Housekeeping(m.name) || namesColumns(m.name); {
		case repeats && (!header || c.count > few):
			leads = append(leads, inner...)
		case header:
		case m.kind == '[' && m.count == 0, m.kind == '{' && (nested.Container(m.name) || c.read != asRecord):
			hollow = append(hollow, c)
		default:
			own = append(own, m.name)
		}
	}
	return leads, hollow, own
}

// codeLike matches a name that looks more like a record's key than a field's name.
var codeLike = words.Pattern(`^[A-Z\d_-]+$|\d\d`)

// keyed reports whether an object's members are records, each named by its key.
func (f *feed) keyed(members []member) bool {
	const sample = 50
	if !allObjects(members) {
		return false
	}
	seen := map[string]bool{}
	alike, coded, envelope := 0, 0, 0
	members = slices.Clone(members[:min(sample, len(members))])
	members = slices.DeleteFunc(members, func(m member) bool { return m.kind != '{' })
	for _, m := range members {
		if nested.Housekeeping(m.name) || nested.Container(m.name) {
			envelope++
		} else if codeLike().MatchString(m.name) {
			coded++
		}
		fields := f.inside(m)
		if slices.ContainsFunc(fields, func(field member) bool { return seen[field.name] }) {
			alike++
		}
		for _, field := range fields {
			seen[field.name] = true
		}
	}
	return 2*envelope < len(members) && (2*alike >= len(members) || coded == len(members))
}

// allObjects reports whether some members are objects, and the rest null.
func allObjects(members []member) bool {
	return slices.ContainsFunc(members, func(m member) bool { return m.kind == '{' }) &&
		!slices.ContainsFunc(members, func(m member) bool { return m.kind != '{' && m.kind != 'n' })
}

func namesColumns(name string) bool {
	return slices.Contains([]string{"columns", "column_names", "fields", "header", "headers"}, name)
}

// borrowHeader takes the names of the columns from beside the rows in an object,
// as in {"columns": [...], "data": [[...]]}, if they are arrays and there are any.
func (f *feed) borrowHeader(steps []string, object member) {
	r := f.current
	if r.header != nil || r.peek() != '[' || f.firstItem(member{at: r.at}) != '[' {
		return
	}
	for _, m := range f.inside(object) {
		if namesColumns(m.name) && m.kind == '[' && f.firstItem(m) == '"' {
			back := r.at
			r.at = m.at
			r.readHeader()
			if r.err == nil {
				r.at = back
			}
			f.header = envelopePath(append(slices.Clip(steps), m.name))
			return
		}
	}
}

// suggestions returns the places in the first value that look like records.
func (f *feed) suggestions() []nested.Choice {
	s := scanner{text: f.text}
	if s.peek() == '[' {
		return []nested.Choice{{Path: "/", Count: s.skip()}}
	}
	all := f.candidates(nil, f.listMembers(&s))
	if all[0].read == asRecord && len(all[0].steps) == 0 && len(all) == 1 && s.ended() {
		return nil
	}
	return choices(all)
}
