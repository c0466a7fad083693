package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers are the top-level folders. Each may import only itself and those before it.
// Of docs, the product uses the job's schema alone, and the tools use the product.
var layers = []string{"internal", "sources", "compare", "suppress", "jobs", "reports", "docs", "ui", "docs/tools"}

const module = "github.com/tieout-dev/tieout/"

// layerOf returns the place of a package among the layers, or -1.
func layerOf(path string) int {
	for at, layer := range slices.Backward(layers) {
		if strings.HasPrefix(path+"/", module+layer+"/") {
			return at
		}
	}
	return -1
}

func TestImportsFollowTheLayers(t *testing.T) {
	listed, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listed)) {
		paths := strings.Fields(line)
		own := layerOf(paths[0])
		if own < 0 && paths[0]+"/" != module {
			t.Errorf("%s is in no layer", paths[0])
		}
		for _, imported := range paths[1:] {
			if own >= 0 && layerOf(imported) > own {
				t.Errorf("%s imports %s, which comes after it", paths[0], imported)
			}
		}
	}
}
