package reports

import (
	"fmt"
	"io"
	"testing"
)

func BenchmarkWrite(b *testing.B) {
	for _, n := range []int{1000, 22_000, 1_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			r := many(b, n)
			for _, format := range Formats {
				b.Run(string(format), func(b *testing.B) {
					for b.Loop() {
						if err := Write(b.Context(), io.Discard, format, reportOf(r, nil)); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		})
	}
}
