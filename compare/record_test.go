package compare

import (
	"reflect"
	"slices"
	"testing"
)

// TestRecordsGainNoPointer fails when something that the garbage collector does not see gains
// a field that points anywhere. See Record before adding one to this list.
func TestRecordsGainNoPointer(t *testing.T) {
	safe := []string{
		"Difference.Record", // into its own memory, or to a rejected record, which Result.Records holds
		"Record.Rejection",  // into its own memory, and from there at the view
		"keptRow.view",      // held by the store
	}
	var pointing []string
	for _, mapped := range []reflect.Type{
		reflect.TypeFor[Difference](), reflect.TypeFor[Record](), reflect.TypeFor[keptRow](), reflect.TypeFor[patch](),
	} {
		for field := range mapped.Fields() {
			// The kinds up to there are plain numbers.
			if field.Type.Kind() > reflect.Complex128 && field.Type != reflect.TypeFor[patch]() {
				pointing = append(pointing, mapped.Name()+"."+field.Name)
			}
		}
	}
	slices.Sort(pointing)
	if !slices.Equal(pointing, safe) {
		t.Errorf("the fields that hold pointers are %v, and only %v are known to be safe", pointing, safe)
	}
}

func TestEveryKindIsStored(t *testing.T) {
	for kind := range KindNames {
		if storedKind(Kind(kind)) < 0 {
			t.Errorf("%s has no stored number", Kind(kind))
		}
	}
}
