package yamllist

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Every item may have an approval.Record. The list reads and writes that, so a format knows nothing of it.

// Record returns what the list keeps beside the item.
func (w *Written) Record() approval.Record {
	if w.record == nil {
		return approval.Record{}
	}
	return *w.record
}

// SetEditors names those who edited an item before it came to this list.
func (w *Written) SetEditors(names []string) { w.record = &approval.Record{Editors: names} }

// Comments returns what another item needs to be written with this one's comments, and nothing else of it.
func (w *Written) Comments() Written { return Written{node: w.tree()} }

// Standing is that of the item when it was last judged.
func (w *Written) Standing() approval.Standing {
	if w.standing == nil {
		return approval.Standing{}
	}
	return *w.standing
}

// By names an item's author, and anyone who edited it.
func (w *Written) By(author string) string {
	editors := w.Record().Editors
	if len(editors) == 0 {
		return author
	}
	return strings.TrimPrefix(author+", edited by "+words.List(editors), ", ")
}

// cutRecord reads the record of an item, if it has one, and returns the rest of its mapping.
func cutRecord(node *yamlfile.Node) (rest *yamlfile.Node, record *approval.Record, err error) {
	if node.Alias != nil {
		node = node.Alias
	}
	named := func(child *yamlfile.Node) bool { return approval.IsField(child.Value) }
	if yamlfile.IsList(node) || !slices.ContainsFunc(node.Content, named) {
		return node, nil, nil
	}
	rest, own := new(*node), yamlfile.Map()
	rest.Content = nil
	for pair := range slices.Chunk(node.Content, 2) {
		if named(pair[0]) {
			own.Content = append(own.Content, pair...)
		} else {
			rest.Content = append(rest.Content, pair...)
		}
	}
	record = &approval.Record{}
	return rest, record, yamlfile.Fields(own, record.Fields())
}

// Judge gives some items their standing under a policy. needs, if set, picks those that need approval.
// Others may have the items too, so one whose standing changes gives its place to a copy.
func (f *Format[T]) Judge(items []*T, policy approval.Policy, needs func(*T) bool) {
	waiting := &approval.Standing{State: approval.Waiting}
	standingOf := func(item *T) *approval.Standing {
		switch {
		case !policy.Required || needs != nil && !needs(item):
			return nil
		case f.Parts(item).Written.record == nil && !policy.Signed():
			return waiting
		}
		return new(policy.Judge(f.Decision(item)))
	}
	// The work cannot fail. It is shared since checking signatures is slow.
	_ = parallel.Share(context.Background(), (len(items)+batch-1)/batch, func(_ context.Context, _, n int) error {
		own := items[n*batch : min((n+1)*batch, len(items))]
		for i, item := range own {
			if standing := standingOf(item); !sameStanding(standing, f.Parts(item).Written.standing) {
				own[i] = new(*item)
				f.Parts(own[i]).Written.standing = standing
			}
		}
		return nil
	})
}

func sameStanding(a, b *approval.Standing) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.State == b.State && a.Stamp == b.Stamp && a.Void == nil && b.Void == nil
}

// Judged reads the list at path, and gives each item its standing.
func (f *Format[T]) Judged(path string, policy approval.Policy) ([]*T, error) {
	items, err := f.Load(path)
	f.Judge(items, policy, nil)
	return items, err
}

// InForce returns those of some judged items that have their effect.
func (f *Format[T]) InForce(items []*T) []*T {
	held := func(item *T) bool { return !f.Parts(item).Written.Standing().State.InForce() }
	return slices.DeleteFunc(slices.Clone(items), held)
}

// Decision returns an item as something to approve.
func (f *Format[T]) Decision(item *T) approval.Decision {
	parts := f.Parts(item)
	d := approval.Decision{Record: parts.Written.Record()}
	d.ContentBy = func(editors []string) []byte { return f.content(item, editors) }
	d.Content = d.ContentBy(d.Editors)
	blank := func(name string) bool { return strings.TrimSpace(name) == "" }
	d.Preparers = slices.DeleteFunc(append([]string{*parts.Author}, d.Editors...), blank)
	d.Unclaimed = len(d.Preparers) == 0
	return d
}

// content is what an item says, whatever its layout and comments: a line for each field, in the
// order of their names. Approvals outlast releases, so its form is frozen.
func (f *Format[T]) content(item *T, editors []string) []byte {
	node := yamlfile.Map()
	f.Render(item, node)
	approval.Record{Editors: editors}.Render(node)
	pairs := slices.Collect(slices.Chunk(node.Content, 2))
	slices.SortFunc(pairs, func(a, b []*yamlfile.Node) int { return strings.Compare(a[0].Value, b[0].Value) })
	text := append(make([]byte, 0, 256), f.Noun+"\n"...)
	for _, pair := range pairs {
		text = append(append(text, pair[0].Value...), ": "...)
		text = append(appendFlat(text, pair[1], strconv.AppendQuoteToASCII), '\n')
	}
	return text
}

// Line returns all that the list holds of an item, on one line.
func (f *Format[T]) Line(item *T) string {
	node := yamlfile.Map()
	f.Render(item, node)
	f.Parts(item).Written.Record().Render(node)
	return string(appendFlat(make([]byte, 0, 256), node, appendPlain))
}

// appendPlain quotes text only if it could be taken for more than a word.
func appendPlain(dst []byte, text string) []byte {
	odd := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"\:,{}[]`, r) }
	if text == "" || strings.ContainsFunc(text, odd) {
		return strconv.AppendQuote(dst, text)
	}
	return append(dst, text...)
}

func appendFlat(dst []byte, node *yamlfile.Node, quote func([]byte, string) []byte) []byte {
	if yamlfile.IsText(node) {
		return quote(dst, node.Value)
	}
	list, brackets := yamlfile.IsList(node), "{}"
	if list {
		brackets = "[]"
	}
	dst = append(dst, brackets[0])
	for i, child := range node.Content {
		switch {
		case i%2 == 1 && !list:
			dst = append(dst, ": "...)
		case i > 0:
			dst = append(dst, ", "...)
		}
		dst = appendFlat(dst, child, quote)
	}
	return append(dst, brackets[1])
}

// marked returns an item with the record that a mark gives it.
func (f *Format[T]) marked(old *T, mark approval.Mark) (*T, error) {
	if err := mark.Check(f.Decision(old)); err != nil {
		return nil, fmt.Errorf("%s %s: %w", f.Noun, f.Tell(old).ID, err)
	}
	item := new(*old)
	written := f.Parts(item).Written
	// Its fields stay as they are, so a long list need not have them twice.
	node := new(*written.tree())
	node.Content = slices.Clone(node.Content)
	if annotated(node) {
		node = yamlfile.Clone(node)
	}
	mark.Record.Render(node)
	*written = Written{node: node, record: &mark.Record}
	return item, nil
}

// Told is an item in a few words, for the log and for whoever approves it.
type Told struct {
	// ID is what people call it, About what it is about, Says what it says of that, and Terms when it applies.
	ID, About, Says, Terms, Reason string
}

// Tell returns an item in a few words.
func (f *Format[T]) Tell(item *T) Told {
	if f.Describe == nil {
		return Told{ID: *f.Parts(item).ID, About: f.Line(item)}
	}
	return f.Describe(item)
}
