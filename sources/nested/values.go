package nested

import "iter"

// Places yields each place of the record being built, with its field, in the order of the text.
func (b *Builder) Places() iter.Seq2[Place, *Field] {
	return func(yield func(Place, *Field) bool) {
		for place := Record + 1; place < b.used; place++ {
			if !yield(place, b.places[place].field) {
				return
			}
		}
	}
}

// Value returns what was set at a place of the record being built.
func (b *Builder) Value(place Place) []byte { return b.places[place].value }

// Path returns the field's name as a column, unless another has it too: issuer.name.
func (f *Field) Path() string { return dotted(f, spellings[0]) }
