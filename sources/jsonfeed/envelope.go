package jsonfeed

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/nested"
)

// step spells a member's name for a path, so that no two paths look alike.
func step(name string) string {
	if name == "" || strings.ContainsAny(name, `/["`) {
		return strconv.Quote(name)
	}
	return name
}

func envelopePath(steps []string) string {
	var path strings.Builder
	for _, name := range steps {
		path.WriteString("/" + step(name))
	}
	return path.String()
}

// passMember is pass for a member beside the way to the records. If those were
// named, any other kind of record in it is left out.
func (f *feed) passMember(steps []string, name string) {
	m := member{name: name, kind: f.current.peek(), at: f.current.at}
	if f.options.Records == "" || m.kind != '{' && m.kind != '[' {
		f.pass()
		return
	}
	ahead := f.current.scanner
	m.count = ahead.skip()
	var leads []candidate
	if ahead.err == nil {
		leads = f.otherRecords(steps, m)
	}
	for _, lead := range leads {
		f.leftOut[envelopePath(lead.steps)] += lead.count
	}
	if len(leads) == 1 && len(leads[0].steps) == len(steps)+1 {
		f.current.scanner = ahead // nothing of it is wanted
		return
	}
	f.pass()
}

// otherRecords returns the records in a member that is beside the way to those that were named.
func (f *feed) otherRecords(steps []string, m member) []candidate {
	if m.kind != '{' && m.kind != '[' {
		return nil
	}
	leads, _, _ := f.survey(steps, []member{m})
	// A few objects alike, such as a sender and a receiver, are as likely to be a header.
	return slices.DeleteFunc(leads, func(c candidate) bool {
		return c.read == asRecord || c.read == asKeyed && c.count <= few
	})
}

// pass adds the next value, which is outside the records, to the envelope.
func (f *feed) pass() {
	r := f.current
	c := r.peek()
	line := f.line + r.countLines()
	count := 0
	switch c {
	case '{':
		for more := r.enter('}'); more; more = r.more('}') {
			f.envelope.Enter(step(string(r.name())))
			f.pass()
			f.envelope.Leave()
			count++
		}
		if count == 0 {
			f.envelope.Add([]byte(emptyObject), line)
		}
	case '[':
		for more := r.enter(']'); more; more = r.more(']') {
			count++
			f.envelope.EnterItem(count)
			f.pass()
			f.envelope.Leave()
		}
		if count == 0 {
			f.envelope.Add([]byte("[]"), line)
		}
	default:
		text, _ := r.scalar(c)
		switch c {
		case 'n':
			f.envelope.Add([]byte("null"), line)
		case '"':
			f.envelope.AddText(text, line)
		default:
			f.envelope.Add(text, line)
		}
		r.decoded = r.decoded[:0]
	}
}

// describe gives a table what lies outside its records, and notes on where they are.
func (f *feed) describe(t *table.Table, origin table.Origin) {
	var others []nested.Choice
	for _, path := range slices.Sorted(maps.Keys(f.leftOut)) {
		others = append(others, nested.Choice{Path: path, Count: f.leftOut[path]})
	}
	elsewhere := others
	if f.header != "" {
		elsewhere = append(slices.Clip(others), nested.Choice{Path: f.header})
	}
	t.Outside = f.envelope.Outside("/", origin, elsewhere)
	if f.isOwnEnvelope(t.Outside) {
		t.Outside = nil
	}
	t.Notes = nested.Notes(f.found, t.Outside, others)
	t.Outside = append(t.Outside, nested.LeftOut("/", others)...)
}

// isOwnEnvelope tells the {"schema": 1, "rows": [...]} in which tieout writes a table. That is none of the data.
func (f *feed) isOwnEnvelope(values []table.Outside) bool {
	return slices.Equal(f.found, []string{"/rows"}) &&
		len(values) == 1 && values[0].Name == "/schema" && values[0].Cells[0] == "1"
}
