package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/ui/cli"
)

func TestReferenceIsCurrent(t *testing.T) {
	page, err := os.ReadFile("../../../" + referencePath)
	if err != nil || string(page) != reference(cli.Command()) {
		t.Errorf("%s is stale; run go run ./docs/tools/manual (%v)", referencePath, err)
	}
}

func TestExtras(t *testing.T) {
	folder := t.TempDir()
	if err := writeExtras(cli.Command(), folder); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"man/tieout.1":              "--tolerance",
		"man/tieout-suppress-add.1": "--verdict",
		"completions/_tieout":       "#compdef tieout",
	} {
		if text, err := os.ReadFile(filepath.Join(folder, name)); !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %s (%v)", name, want, err)
		}
	}
}
