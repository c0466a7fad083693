package xmlscan

// Leaf returns the text of the element just started and passes its end, if it
// is as plain as <a>text</a> or <a/>. Otherwise it does nothing, and Next must
// be used. It is a short cut, and may decline at any time.
func (s *Scanner) Leaf() (text []byte, ok bool) {
	if s.selfEnded {
		s.selfEnded = false
		s.depth--
		return nil, true
	}
	buf := s.buf
	name := s.open[s.depth-1].name
	tag := s.nextTag(s.pos)
	end := tag + len("</") + len(name)
	if end >= s.plainEnd || buf[tag+1] != '/' || buf[end] != '>' || !sameName(buf[tag+2:end], name) {
		return nil, false
	}
	text = buf[s.pos:tag]
	s.tag, s.pos = tag, end+1
	s.depth--
	return text, true
}

// NextLeaf passes white space and then a whole element such as <a>text</a> or
// <a/>, if it has the given name, and returns its text. Like Leaf it may decline.
func (s *Scanner) NextLeaf(name string) (text []byte, ok bool) {
	buf := s.buf
	if buf[s.pos] == ' ' { // It may stand between two words.
		return nil, false
	}
	open := skipSpace(buf, s.pos)
	start := open + len("<>") + len(name)
	if start >= s.plainEnd || !s.roomForChild() || buf[open] != '<' || string(buf[open+1:start-1]) != name {
		return nil, false
	}
	if buf[start-1] == '/' && buf[start] == '>' {
		s.tag, s.pos = open, start+1
		return nil, true
	}
	tag := s.nextTag(start)
	end := tag + len("</") + len(name)
	if end >= s.plainEnd || buf[start-1] != '>' || buf[tag+1] != '/' || buf[end] != '>' || string(buf[tag+2:end]) != name {
		return nil, false
	}
	s.tag, s.pos = tag, end+1
	return buf[start:tag], true
}

// roomForChild reports whether a child may come next, and be no more than it looks.
func (s *Scanner) roomForChild() bool {
	return !s.selfEnded && s.depth > 0 && s.depth < len(s.open)-1 && s.defaults == nil
}

// Plain returns some of the text ahead, which has no references, for a caller
// that knows the form of the current element's children. It may be empty.
func (s *Scanner) Plain() []byte {
	if !s.roomForChild() || s.pos > s.plainEnd {
		return nil
	}
	return s.buf[s.pos:s.plainEnd]
}

// Pass passes the first n bytes of Plain, which must be whole elements.
func (s *Scanner) Pass(n int) { s.pos += n }
