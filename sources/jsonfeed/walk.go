package jsonfeed

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/sources/nested"
)

// documentAt reads the records at a path, in each value at the top.
func (f *feed) documentAt(path string) error {
	separator := "."
	if strings.Contains(path, "/") {
		separator = "/"
	}
	steps := strings.Split(strings.TrimPrefix(path, "$."), separator)
	steps = slices.DeleteFunc(steps, func(step string) bool { return step == "" })
	ahead := f.current.scanner
	ahead.skip()
	several := len(steps) > 0 && !ahead.ended()
	reached := f.walk(steps, 0, byShape, several)
	for page := 2; !f.current.ended(); page++ {
		f.envelope.EnterItem(page)
		reached = f.walk(steps, 0, byShape, several) || reached
		f.envelope.Leave()
	}
	if reached || f.current.err != nil {
		return f.current.err
	}
	if others := f.suggestions(); len(others) > 0 {
		return nested.NoMatch(path, others)
	}
	return nil
}

// walk passes the next value, to which so many of the steps have led, and reads
// the records at their end. It reports whether they lead anywhere. In a value that
// is grouped, which is one of several or lies in one, other members are labels.
func (f *feed) walk(steps []string, taken int, read reading, grouped bool) (reached bool) {
	switch c := f.current.peek(); {
	case taken == len(steps):
		f.collection(read)
		return true
	case c == '[' && f.firstItem(member{at: f.current.at}) != ']':
		grouped = grouped || f.hasSeveralItems()
		item := 0
		for more := f.current.enter(']'); more; more = f.current.more(']') {
			item++
			f.envelope.EnterItem(item)
			reached = f.walk(steps, taken, read, grouped) || reached
			f.envelope.Leave()
		}
	case c == '{':
		return f.walkObject(steps, taken, read, grouped)
	default:
		f.pass()
	}
	return reached
}

func (f *feed) walkObject(steps []string, taken int, read reading, grouped bool) (reached bool) {
	entered := false
	object := member{at: f.current.at}
	var labels []label
	if grouped {
		labels = f.labelsOf(steps, taken)
		defer f.carry(labels)()
	}
	for more := f.current.enter('}'); more; more = f.current.more('}') {
		name := string(f.current.name())
		if len(labels) > 0 && labels[0].name == name {
			labels = labels[1:]
			f.current.skip()
			continue
		}
		f.envelope.Enter(step(name))
		switch {
		case name != steps[taken]:
			f.passMember(steps[:taken], name)
		case entered:
			f.current.fail(twice(name))
		default:
			entered = true
			if taken == len(steps)-1 {
				f.borrowHeader(steps[:taken], object)
			}
			reached = f.walk(steps, taken+1, read, grouped)
		}
		f.envelope.Leave()
	}
	return reached
}

// hasSeveralItems reports whether the array at the reader has a second item.
func (f *feed) hasSeveralItems() bool {
	ahead := f.current.scanner
	ahead.enter(']')
	ahead.skip()
	return ahead.more(']')
}
