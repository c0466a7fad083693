// Command tieout reconciles tables: it aligns their rows by key, shows the
// differences, and remembers those that have been explained.
package main

import (
	"os"

	"github.com/tieout-dev/tieout/internal/quietterm"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/ui/cli"
)

func main() {
	quietterm.Restore()
	scratch.DelayCollection()
	os.Exit(cli.Main(os.Args[1:]))
}
