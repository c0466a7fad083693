package xmlfeed

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/nested"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// ownText ends the path of an element's text.
const (
	textStep = "text()"
	ownText  = "/" + textStep
)

// ownTurn ends the path of the way to the records, in a group that also holds what no row can carry.
const ownTurn = "/position()"

// maxPath bounds the length of a path, since every element's is kept.
const maxPath = 4096

var errLongPath = errors.New(
	"the names of nested elements come to more than the limit of 4 KiB; check that the file is not damaged",
)

// node is an element of a document's shape, with the way to it.
type node struct {
	*nested.Field
	parent *node
	path   string
}

func isAttribute(f *nested.Field) bool { return strings.HasPrefix(f.Space, attributeSpace) }

// elements returns the kinds of element directly inside n.
func (n *node) elements() []*node {
	var all []*node
	for _, f := range n.Children {
		if !isAttribute(f) {
			all = append(all, &node{f, n, n.path + "/" + f.Name})
		}
	}
	return all
}

// isLabel reports whether n is a plain value that its parent has at most once.
func (n *node) isLabel() bool { return len(n.Children) == 0 && !n.Repeats }

// attributes returns the names of n's attributes.
func (n *node) attributes() []string {
	var names []string
	for _, f := range n.Children {
		if isAttribute(f) {
			names = append(names, f.Name)
		}
	}
	return names
}

// outermost returns the nodes below n that match, without looking inside them.
func (n *node) outermost(match func(*node) bool) []*node {
	var all []*node
	for _, child := range n.elements() {
		if match(child) {
			all = append(all, child)
		} else {
			all = append(all, child.outermost(match)...)
		}
	}
	return all
}

func choices(nodes ...*node) []nested.Choice {
	var all []nested.Choice
	for _, n := range nodes {
		all = append(all, nested.Choice{Path: n.path, Count: n.Count})
	}
	return all
}

// plan says how a document becomes rows.
type plan struct {
	records []string // paths, sorted
	// carriers are the paths of elements outside the records whose attributes
	// become columns, or with ownText or ownTurn added, whose text or turn does.
	carriers map[string]bool
	found    bool // nobody said where the records are
	count    int
}

// planFor plans for a document of the given shape, with its records at a path
// or, without one, wherever they are found.
func planFor(document *nested.Field, wanted string) (plan, error) {
	top := &node{Field: document}
	root := top.elements()[0]
	var records []*node
	var err error
	if wanted == "" {
		records, err = find(root)
	} else {
		records, err = follow(root, wanted)
	}
	p := plan{carriers: map[string]bool{}, found: wanted == ""}
	for _, record := range records {
		p.records = append(p.records, record.path)
		p.count += record.Count
		for inner, n := record, record.parent; n != top && n != root; inner, n = n, n.parent {
			p.carry(n, inner)
		}
	}
	slices.Sort(p.records)
	return p, err
}

// carry makes columns of what a wrapper says about the records in it. A lone
// <trades>, like the root, describes the delivery, with a time or a count that
// would make every row differ.
func (p plan) carry(wrapper, inner *node) {
	if len(wrapper.attributes()) > 0 && (wrapper.Count > 1 || !holds(wrapper, inner)) {
		p.carriers[wrapper.path] = true
	}
	if wrapper.Count == 1 {
		return
	}
	early := true
	for _, child := range wrapper.elements() {
		switch {
		case child.Field == inner.Field:
			early = false
		case early && child.isLabel():
			p.carriers[child.path+ownText] = true
		default:
			p.carriers[inner.path+ownTurn] = true
		}
	}
}

// follow returns the elements at a path, which unless it starts with a slash
// may be the end of a longer one.
func follow(root *node, wanted string) ([]*node, error) {
	var end string
	for step := range strings.SplitSeq(strings.Trim(wanted, "/"), "/") {
		_, local := xmlscan.SplitName([]byte(step))
		end += "/" + string(local)
	}
	anchored := strings.HasPrefix(wanted, "/") && !strings.HasPrefix(wanted, "//")
	records := root.parent.outermost(func(n *node) bool {
		return n.path == end || !anchored && strings.HasSuffix(n.path, end)
	})
	if len(records) > 0 {
		return records, nil
	}
	// A feed may have no records today, but then nothing else in it should look like them.
	leads, _ := leadsOf(root)
	others, err := find(root)
	if err != nil {
		others = root.outermost(repeating)
	}
	misspelt := len(others) > 0 && (len(leads) > 0 || others[0] != root)
	if anchored && !strings.HasPrefix(end, root.path+"/") && !misspelt {
		others, misspelt = []*node{root}, true
	}
	if misspelt {
		return nil, nested.NoMatch(wanted, choices(others...))
	}
	return nil, nil
}

func (p plan) same(other plan) bool {
	return slices.Equal(p.records, other.records) && maps.Equal(p.carriers, other.carriers)
}

func (p plan) role(at string) role {
	r := role{path: at, carries: p.carriers[at], label: p.carriers[at+ownText], inTurn: p.carriers[at+ownTurn]}
	_, r.record = slices.BinarySearch(p.records, at)
	if r.record && len(p.records) > 1 {
		// Being under <added> and not <removed> is part of a record. The paths
		// are sorted, so what the first and last share, all do.
		shared := path.Dir(p.records[0])
		for shared != "/" && !strings.HasPrefix(p.records[len(p.records)-1], shared+"/") {
			shared = path.Dir(shared)
		}
		r.group = strings.TrimPrefix(path.Dir(at)[len(shared):], "/")
	}
	return r
}

// leadsToRecords reports whether a path is that of something around the records.
func (p plan) leadsToRecords(at string) bool {
	i, _ := slices.BinarySearch(p.records, at+"/")
	return i < len(p.records) && strings.HasPrefix(p.records[i], at+"/")
}

// others returns the other kinds of record at or below an element around the
// records. Whoever named these has left those out.
func (p plan) others(n *node) []nested.Choice {
	if p.found {
		return nil
	}
	var all []nested.Choice
	leads, _ := leadsOf(n)
	for _, child := range n.elements() {
		lead := slices.ContainsFunc(leads, func(l *node) bool { return l.Field == child.Field })
		inside := child.elements()
		switch {
		case p.role(child.path).record:
		case p.leadsToRecords(child.path):
			all = append(all, p.others(child)...)
		case lead && repeating(child):
			all = append(all, choices(child)...)
		case lead:
			all = append(all, choices(child.outermost(repeating)...)...)
		case len(inside) == 1 && nested.Plural(child.Name, inside[0].Name) && len(inside[0].Children) > 0 &&
			!nested.Housekeeping(child.Name):
			all = append(all, choices(inside...)...) // there is only one today
		}
	}
	return all
}

// describe gives a table what lies outside its records, and notes on where they are.
func (p plan) describe(t *table.Table, read *pass) {
	root := (&node{Field: read.document}).elements()[0]
	var others []nested.Choice
	if !p.role(root.path).record {
		others = p.others(root)
	}
	t.Outside = read.envelope.Outside(root.path, t.Parts[0].Origin, others)
	var found []string
	if len(p.records) == 0 {
		t.Notes = append(t.Notes, note.Warn("no-records", "it has no records"))
	} else if p.found {
		found = p.records
	}
	t.Notes = append(t.Notes, nested.Notes(found, t.Outside, others)...)
	t.Outside = append(t.Outside, nested.LeftOut(root.path, others)...)
}
