package screen

import (
	"testing"

	"github.com/tieout-dev/tieout/internal/table"
)

func TestShortName(t *testing.T) {
	for file, want := range map[string]string{
		"feeds/what?.csv": "what?.csv",
		"postgres://me:***@host:5432/shop?sslrootcert=/etc/ca.pem": "shop",
		"postgres://host/shop?search_path=sales":                   "sales",
	} {
		if got := ShortName(table.Origin{File: file}); got != want {
			t.Errorf("%s is called %q, want %q", file, got, want)
		}
	}
}
