package jsonfeed

// extent is where a value ends, and how many items or members it has.
type extent struct{ end, count int }

// largeValue is the size from which a value's extent is worth remembering.
const largeValue = 4 << 10

// skip passes a value, checking it, and returns how many items or members it has.
func (s *scanner) skip() (count int) {
	c := s.peek()
	start := s.at
	switch c {
	case '{':
		for more := s.enter('}'); more; more = s.more('}') {
			s.name()
			s.skip()
			count++
		}
	case '[':
		for more := s.enter(']'); more; more = s.more(']') {
			s.skip()
			count++
		}
	default:
		kept := len(s.decoded)
		s.scalar(c)
		s.decoded = s.decoded[:kept]
	}
	if s.extents != nil && s.err == nil && s.at-start > largeValue {
		s.extents[start] = extent{s.at, count}
	}
	return count
}

// member is a member of an object, seen from outside.
type member struct {
	name  string
	at    int  // where its value starts
	kind  byte // the first byte of its value
	count int  // of the value's own items or members
}

// listMembers passes the object that starts at s. The feed remembers the extents
// of large values, so that looking further in does not read them again.
func (f *feed) listMembers(s *scanner) []member {
	s.extents = f.extents
	var all []member
	for more := s.enter('}'); more; more = s.more('}') {
		m := member{name: string(s.name())}
		m.kind = s.peek()
		m.at = s.at
		if known, found := s.extents[m.at]; found {
			s.at, m.count = known.end, known.count
		} else {
			m.count = s.skip()
		}
		all = append(all, m)
	}
	return all
}

func (f *feed) inside(m member) []member { return f.listMembers(&scanner{text: f.text, at: m.at}) }

// firstItem returns the first byte inside an array.
func (f *feed) firstItem(m member) byte { return (&scanner{text: f.text, at: m.at + 1}).peek() }
