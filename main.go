// Command tieout reconciles tables: it aligns their rows by key, shows the
// differences, and remembers those that have been explained.
package main

import (
	"os"

	"github.com/tieout-dev/tieout/internal/cli"
	"github.com/tieout-dev/tieout/internal/quietterm"
)

func main() {
	quietterm.Restore()
	os.Exit(cli.Main(os.Args[1:]))
}
