package nested

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// mostValues is how many values under one path are compared one by one.
const mostValues = 500

// Envelope gathers the values outside a feed's records, by path. A reader tells
// it each step that it takes into the document and back. A nil one ignores it all.
type Envelope struct {
	top  branch
	open []opened
	// path leads to where the reader is, as in /feed/party[2]/@id.
	path   []byte
	visits int
}

// branch is everything at one path, whichever repeat of each step it is in.
type branch struct {
	name     string
	children []*branch
	byName   map[string]*branch
	// seenIn is the visit to its parent in which it last occurred, and times how often it did.
	seenIn, times int

	values []value // the first of them
	digest digest
}

type opened struct {
	*branch
	visit int
	start int // of its step in the path
}

type value struct {
	path, text string
	line       int
	declared   bool // to be text
}

// digest stands for any number of values. It is a sum, so only their paths give them an order.
type digest struct {
	count int
	hash  uint64
	line  int
}

func (d *digest) add(other digest) {
	if d.count == 0 {
		d.line = other.line
	}
	d.count += other.count
	d.hash += other.hash
}

// NewEnvelope returns an envelope at the top of a document.
func NewEnvelope() *Envelope {
	e := &Envelope{}
	e.descend(&e.top)
	return e
}

// Enter steps into an element, attribute or member. A name that comes again is numbered.
func (e *Envelope) Enter(name string) {
	if e == nil {
		return
	}
	parent := e.open[len(e.open)-1]
	b := parent.byName[name]
	if b == nil {
		b = &branch{name: name}
		if parent.byName == nil {
			parent.byName = map[string]*branch{}
		}
		parent.byName[name] = b
		parent.children = append(parent.children, b)
	}
	if b.seenIn != parent.visit {
		b.seenIn, b.times = parent.visit, 0
	}
	b.times++
	e.descend(b)
	e.path = append(append(e.path, '/'), name...)
	if b.times > 1 {
		e.number(b.times)
	}
}

// EnterItem steps into the nth item of an array, from 1.
func (e *Envelope) EnterItem(n int) {
	e.descend(e.open[len(e.open)-1].branch)
	if len(e.path) == 0 {
		e.path = append(e.path, '/')
	}
	e.number(n)
}

func (e *Envelope) descend(b *branch) {
	e.visits++
	e.open = append(e.open, opened{branch: b, visit: e.visits, start: len(e.path)})
}

func (e *Envelope) number(n int) {
	e.path = append(e.path, '[')
	e.path = strconv.AppendInt(e.path, int64(n), 10)
	e.path = append(e.path, ']')
}

// Leave takes back the latest step.
func (e *Envelope) Leave() {
	if e == nil {
		return
	}
	last := len(e.open) - 1
	e.path = e.path[:e.open[last].start]
	e.open = e.open[:last]
}

// Add records the value where the reader is.
func (e *Envelope) Add(text []byte, line int) { e.add(text, line, false) }

// AddText is Add for a value that is declared to be text.
func (e *Envelope) AddText(text []byte, line int) { e.add(text, line, true) }

func (e *Envelope) add(text []byte, line int, declared bool) {
	if e == nil {
		return
	}
	text = bytes.TrimSpace(text)
	b := e.open[len(e.open)-1].branch
	b.digest.add(digest{count: 1, hash: xxh3.HashSeed(text, xxh3.Hash(e.path)), line: line})
	if len(b.values) <= mostValues {
		b.values = append(b.values, value{string(e.path), string(text), line, declared})
	}
}

// AddAt records a value that is one step further in.
func (e *Envelope) AddAt(name string, text []byte, line int) {
	e.Enter(name)
	e.Add(text, line)
	e.Leave()
}

// Outside returns the values, but for those at or below the paths to leave out.
func (e *Envelope) Outside(group string, origin table.Origin, leftOut []Choice) []table.Outside {
	paths := map[string]bool{}
	for _, choice := range leftOut {
		paths[choice.Path] = true
	}
	values, _ := e.top.fold("", paths)
	slices.SortStableFunc(values, func(a, b value) int { return a.line - b.line })
	var all []table.Outside
	for _, v := range values {
		if v.path == "" {
			v.path = "/"
		}
		place := table.Place{Origin: origin, Line: v.line}
		all = append(all, table.Outside{Group: group, Name: v.path, Cells: []string{v.text}, Place: place, Text: v.declared})
	}
	return all
}

// LeftOut returns the marks of the other records, which no source's envelope may then include.
func LeftOut(group string, others []Choice) []table.Outside {
	var marks []table.Outside
	for _, other := range others {
		marks = append(marks, table.Outside{Group: group, Name: other.Path, LeftOut: true})
	}
	return marks
}

// fold returns the values at and below a branch, as one if they are too many.
func (b *branch) fold(path string, leftOut map[string]bool) ([]value, digest) {
	if leftOut[path] {
		return nil, digest{}
	}
	values, all := b.values, b.digest
	for _, child := range b.children {
		more, inside := child.fold(path+"/"+child.name, leftOut)
		values = append(values, more...)
		all.add(inside)
	}
	if len(values) > mostValues {
		text := fmt.Sprintf("%s with the hash %016x", words.Count(all.count, "value"), all.hash)
		values = []value{{path: path, text: text, line: all.line}}
	}
	return values, all
}
