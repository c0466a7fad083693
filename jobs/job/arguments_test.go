package job

import (
	"reflect"
	"testing"
)

// A recorded run is repeated from its arguments, so a new override must be among them.
func TestEveryOverrideIsReadBackFromItsArguments(t *testing.T) {
	want := Overrides{
		Files:    []Argument{{Name: "bank", Path: "bank.csv"}},
		Settings: []Setting{{Name: "sheet", Value: "May"}},
	}
	fields := reflect.ValueOf(&want).Elem()
	for i := range fields.NumField() {
		name := fields.Type().Field(i).Name
		switch field := fields.Field(i).Addr().Interface().(type) {
		case *bool:
			*field = true
		case *[]string:
			*field = []string{name, "a=b"}
		}
	}
	want.Order = nil // a run has its sources in order
	got, err := new(Job).ParseArguments(want.Arguments())
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}
