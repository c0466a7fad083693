package htmltable

import "bytes"

// shownText gathers text as a page shows it. White space with a line break in it
// only lays out the markup, and is one space. Other spaces are kept as they were
// written, since the programs that write tables do not protect those of their data.
type shownText struct {
	bytes []byte
	// gap is what is due before any more text: a space, a line break or 0.
	gap byte
	// spaceRun is set where Excel writes spaces as no-break ones.
	spaceRun bool
}

const blanks = " \t\f\n"

func (t *shownText) add(text []byte) {
	for {
		line, rest, broken := bytes.Cut(text, []byte{'\n'})
		if t.gap != 0 || t.atLineStart() {
			line = bytes.TrimLeft(line, blanks)
		}
		if len(line) > 0 {
			t.addLine(line)
		}
		if !broken {
			return
		}
		t.separate(' ')
		text = rest
	}
}

func (t *shownText) addLine(line []byte) {
	if t.gap != 0 && !t.atLineStart() {
		t.bytes = append(t.bytes, t.gap)
	}
	if t.spaceRun {
		line = bytes.ReplaceAll(line, []byte("\u00a0"), []byte(" "))
	}
	t.bytes, t.gap = append(t.bytes, line...), 0
}

func (t *shownText) atLineStart() bool { return len(t.bytes) == 0 || t.bytes[len(t.bytes)-1] == '\n' }

// separate keeps the next text apart by a space or a line break, if there is any.
func (t *shownText) separate(gap byte) {
	t.bytes = bytes.TrimRight(t.bytes, " \t")
	if t.gap != '\n' {
		t.gap = gap
	}
}

func (t *shownText) breakLine() {
	t.bytes, t.gap = append(bytes.TrimRight(t.bytes, " \t"), '\n'), 0
}

// take returns the text, which is valid until more is added, and starts afresh.
func (t *shownText) take() []byte {
	text := t.bytes
	t.reset()
	for len(text) > 0 && text[len(text)-1] <= ' ' && bytes.IndexByte([]byte(blanks), text[len(text)-1]) >= 0 {
		text = text[:len(text)-1]
	}
	return text
}

func (t *shownText) reset() { *t = shownText{bytes: t.bytes[:0]} }
