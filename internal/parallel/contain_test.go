package parallel

import (
	"context"
	"strings"
	"testing"
)

func TestContainTurnsThePanicOfAnyTaskIntoAnError(t *testing.T) {
	for _, work := range []func(context.Context) error{
		func(context.Context) error { panic("out of range") },
		func(ctx context.Context) error {
			return Share(ctx, 3, func(context.Context, int, int) error { panic("out of range") })
		},
	} {
		if err := Contain(t.Context(), work); err == nil || !strings.Contains(err.Error(), "out of range") {
			t.Errorf("got %v", err)
		}
	}
}
