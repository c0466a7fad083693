package xmlfeed

import (
	"slices"

	"github.com/tieout-dev/tieout/sources/nested"
)

// find returns the records at or below an element that occurs once. Where two
// readings are possible it takes the one that leaves nothing out, or neither.
func find(n *node) ([]*node, error) {
	leads, rest := leadsOf(n)
	if len(leads) == 0 {
		return findSingle(n), nil
	}
	repeats := n.outermost(repeating)
	if !holds(n, leads[0]) {
		switch reading := nested.Judge(append(n.attributes(), names(rest)...), total(repeats)); {
		case reading == nested.OneRecord, nested.Plural(n.parent.Name, n.Name) && ungrouped(n) == n:
			return []*node{n}, nil
		case reading == nested.Unclear:
			return nil, nested.Ambiguous(choices(append([]*node{n}, repeats...)...))
		}
	}
	var records []*node
	for _, lead := range leads {
		if lead.Repeats {
			records = append(records, ungrouped(lead))
			continue
		}
		inner, err := find(lead)
		if err != nil {
			return nil, err
		}
		records = append(records, inner...)
	}
	if len(records) == 0 {
		return findSingle(n), nil
	}
	records = append(records, strays(rest, records[0])...)
	if slices.ContainsFunc(records, func(r *node) bool { return r.Name != records[0].Name }) {
		return nil, nested.Ambiguous(choices(records...))
	}
	return records, nil
}

func repeating(n *node) bool { return n.Repeats && len(n.Children) > 0 }

// holds reports whether an element's name says that it is there to hold another.
func holds(outer, inner *node) bool {
	return nested.Container(outer.Name) || nested.Plural(outer.Name, inner.Name)
}

// leadsOf divides the elements in n into those that repeat or have something
// that does, and the rest. A header may have a few repeats without counting.
func leadsOf(n *node) (leads, rest []*node) {
	const few = 20
	for _, child := range n.elements() {
		var lead bool
		if repeating(child) {
			lead = !nested.Housekeeping(child.Name) || nested.Plural(n.Name, child.Name) || child.Count > few ||
				len(child.elements()) > 1
		} else if count := total(child.outermost(repeating)); count > 0 {
			lead = !nested.Housekeeping(child.Name) || count > few
		}
		if lead {
			leads = append(leads, child)
		} else {
			rest = append(rest, child)
		}
	}
	return leads, rest
}

// ungrouped returns a repeating element, or what is in it if it only groups records.
func ungrouped(n *node) *node {
	elements := n.elements()
	if n.Filled || len(elements) == 0 {
		return n
	}
	inner, labels := elements[len(elements)-1], elements[:len(elements)-1]
	for len(inner.Children) == 1 && !inner.Repeats && !inner.Filled && len(inner.elements()) == 1 {
		inner = inner.elements()[0]
	}
	const mostLabels = 2
	attributes := n.attributes()
	if !repeating(inner) || len(attributes)+len(labels) > mostLabels ||
		slices.ContainsFunc(labels, func(l *node) bool { return !l.isLabel() }) {
		return n
	}
	// <day date="..."> around rates is a group, but <order id="..."> around lines is a record.
	labelled := len(attributes) > 0 && len(labels) == 0 && nested.Judge(attributes, 0) == nested.Wrapper
	if labelled || holds(n, inner) && !inner.Filled {
		return ungrouped(inner)
	}
	return n
}

// strays returns the elements beside the records that occur once but look like
// one of them: by their name, or by having half of the same fields.
func strays(rest []*node, record *node) []*node {
	fields := map[string]bool{}
	for _, f := range record.Children {
		fields[f.Name] = true
	}
	alike := func(n *node) bool {
		shared := 0
		for _, f := range n.Children {
			if fields[f.Name] {
				shared++
			}
		}
		return n.Name == record.Name && len(n.Children) > 0 || shared > 0 && 2*shared >= max(len(n.Children), len(fields))
	}
	var all []*node
	for _, n := range rest {
		switch {
		case nested.Housekeeping(n.Name):
		case alike(n):
			all = append(all, n)
		default:
			all = append(all, n.outermost(alike)...)
		}
	}
	return all
}

// findSingle is find where nothing with fields repeats, so that there is one
// record, or none, or a run of bare values.
func findSingle(n *node) []*node {
	elements := n.elements()
	if len(elements) == 1 && nested.Plural(n.Name, elements[0].Name) && !elements[0].isLabel() {
		return elements
	}
	blocks, values := substance(elements)
	isRoot := n.parent.parent == nil
	// Only an element that is plainly a wrapper may have its own fields passed over.
	wraps := nested.Container(n.Name) || len(blocks) == 1 && holds(n, blocks[0])
	mayWrap := wraps || isRoot || len(n.Children) == 1
	switch {
	case n.Filled || len(blocks) > 1 || nested.Judge(n.attributes(), 0) != nested.Wrapper:
	case len(blocks) == 1:
		if mayWrap && len(values) == 0 || wraps && nested.Judge(names(values), 0) == nested.Wrapper {
			return findSingle(blocks[0])
		}
	case len(values) == 1 && values[0].Repeats && mayWrap:
		return values
	case len(values) == 0 && (wraps || isRoot || hollow(n)):
		return nil
	}
	return []*node{n}
}

// substance returns the elements that have fields and those that have a value, apart from housekeeping.
func substance(elements []*node) (blocks, values []*node) {
	for _, n := range elements {
		switch {
		case nested.Housekeeping(n.Name):
		case len(n.Children) > 0:
			blocks = append(blocks, n)
		case n.Filled:
			values = append(values, n)
		}
	}
	return blocks, values
}

// hollow reports whether n is like <bonds count="0"/>.
func hollow(n *node) bool {
	return !slices.ContainsFunc(n.Children, func(f *nested.Field) bool {
		return !isAttribute(f) || !nested.Housekeeping(f.Name)
	})
}

func names(nodes []*node) []string {
	var all []string
	for _, n := range nodes {
		all = append(all, n.Name)
	}
	return all
}

func total(nodes []*node) int {
	count := 0
	for _, n := range nodes {
		count += n.Count
	}
	return count
}
