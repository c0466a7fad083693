package suppress

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
)

// ID returns a name for an entry that was not made from one difference. An entry
// without an id gets this one each time it is read, so what is hashed is frozen:
// a new field may be appended only when it is set.
func (t *Target) ID() string {
	parts := []string{
		t.Scope.String(),
		fieldsForID(t.Key),
		t.Column,
		t.Kind,
		t.When,
		"[" + strings.Join(t.MissingFrom, " ") + "]",
		fieldsForID(t.Values),
		fieldsForID(t.Stored),
		fieldsForID(t.Contents),
		strconv.Itoa(t.Cap),
	}
	if t.Duplicate {
		parts = append(parts, "duplicate")
	}
	if len(t.Tables) > 0 {
		parts = append(parts, fmt.Sprintf("%q", t.Tables))
	}
	return fmt.Sprintf("%016x", xxh3.HashString("{"+strings.Join(parts, " ")+"}"))
}

func fieldsForID(fields []Field) string {
	texts := make([]string, len(fields))
	for i, field := range fields {
		texts[i] = "{" + field.Name + " " + field.Text + "}"
	}
	return "[" + strings.Join(texts, " ") + "]"
}
