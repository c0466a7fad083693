package yamllist

import "github.com/tieout-dev/tieout/internal/yamlfile"

// EditText is Save for a text, which it reads as usual or else whole. plain counts the items that have no tree.
func (f *Format[T]) EditText(text []byte, change Change[T], whole bool) (e Edited[T], plain int, err error) {
	var document *yamlfile.Node
	if whole {
		document, e.Old, err = f.parseTree(text, nil)
		err = yamlfile.In("list", err)
	} else {
		document, e.Old, err = f.parse("list", text, reading[T]{known: change.Known})
	}
	if err != nil {
		return e, 0, err
	}
	for _, written := range f.written(e.Old) {
		if written.node == nil {
			plain++
		}
	}
	if e.Items, e.Undo, err = f.apply(e.Old, change, Signature{Author: "maker"}); err != nil {
		return e, plain, err
	}
	e.After, err = format(nil, document, f.Field, f.written(e.Items))
	return e, plain, err
}
