package workbook

// Strings is the table of text that cells refer to by number.
type Strings struct {
	// Text holds them all. Append one to it, and call End.
	Text []byte
	ends []int
}

// End makes the next string of what was appended since the last.
func (s *Strings) End() { s.ends = append(s.ends, len(s.Text)) }

// At returns string n, from 0, and whether there is one.
func (s *Strings) At(n int) ([]byte, bool) {
	if uint(n) >= uint(len(s.ends)) {
		return nil, false
	}
	start := 0
	if n > 0 {
		start = s.ends[n-1]
	}
	return s.Text[start:s.ends[n]], true
}

// Lacks returns the error for a cell that refers to a string which is not there.
func (s *Strings) Lacks(reference string) error {
	return Damaged("it refers to shared string %.20s, but there are %d", reference, len(s.ends))
}
