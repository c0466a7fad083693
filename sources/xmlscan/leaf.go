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
	buf, name, tag := s.buf, s.open[s.depth-1].name, s.nextTag(s.pos)
	end := tag + len("</") + len(name)
	if end >= s.plainEnd || buf[tag+1] != '/' || buf[end] != '>' || !sameName(buf[tag+2:end], name) {
		return nil, false
	}
	text = buf[s.pos:tag]
	s.tag, s.pos = tag, end+1
	s.depth--
	return text, true
}

// OnlyLeaf is Leaf for an element that holds just one child, with a name of one
// letter: <a><b>text</b></a>. Nearly every cell of a workbook is written so.
func (s *Scanner) OnlyLeaf(child byte) (text []byte, ok bool) {
	if s.selfEnded {
		return s.Leaf()
	}
	start, name := s.pos+len("<b>"), s.open[s.depth-1].name
	if open := s.buf[s.pos:start]; open[0] != '<' || open[1] != child || open[2] != '>' || s.depth == len(s.open) {
		return nil, false
	}
	inner := s.nextTag(start)
	tag := inner + len("</b>")
	end := tag + len("</") + len(name)
	if end >= s.plainEnd {
		return nil, false
	}
	ends := s.buf[inner:end]
	if string(ends[:2]) != "</" || ends[2] != child || string(ends[3:6]) != "></" || !sameName(ends[6:], name) || s.buf[end] != '>' {
		return nil, false
	}
	s.tag, s.pos = tag, end+1
	s.depth--
	return s.buf[start:inner], true
}
