// Command manual writes what is generated from the command line's own help: the
// reference page, or with -extras the man pages and shell completions.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"github.com/tieout-dev/tieout/ui/cli"
)

const referencePath = "docs/commands.md"

func main() {
	extras := flag.String("extras", "", "write man pages and completions into this `folder`")
	flag.Parse()
	var err error
	if *extras == "" {
		err = os.WriteFile(referencePath, []byte(reference(cli.Command())), 0o666)
	} else {
		err = writeExtras(cli.Command(), *extras)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func writeExtras(root *cobra.Command, folder string) error {
	man := filepath.Join(folder, "man")
	completions := filepath.Join(folder, "completions")
	root.DisableAutoGenTag = true
	return errors.Join(
		os.MkdirAll(man, 0o777),
		os.MkdirAll(completions, 0o777),
		root.GenBashCompletionFileV2(filepath.Join(completions, "tieout.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_tieout")),
		root.GenFishCompletionFile(filepath.Join(completions, "tieout.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "tieout.ps1")),
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "tieout", Manual: "tieout manual"}, man),
	)
}

// reference describes every command. A flag is explained once, where it is first met.
func reference(root *cobra.Command) string {
	var page strings.Builder
	page.WriteString("# Commands\n\n<!-- Generated from the commands' help by: go run ./docs/tools/manual -->\n")
	explained := map[string]bool{}
	var describe func(command *cobra.Command)
	describe = func(command *cobra.Command) {
		text := command.Long
		if text == "" {
			text = command.Short + "."
		}
		usage := strings.TrimSuffix(command.UseLine(), " [flags]")
		fmt.Fprintf(&page, "\n## %s\n\n```\n%s\n```\n\n%s\n", command.CommandPath(), usage, text)
		if command.Example != "" {
			fmt.Fprintf(&page, "\n```sh\n%s\n```\n", strings.ReplaceAll(strings.TrimSpace(command.Example), "\n  ", "\n"))
		}
		describeFlags(&page, command.Flags(), explained)
		for _, sub := range command.Commands() {
			describe(sub)
		}
	}
	describe(root)
	return page.String()
}

func describeFlags(page *strings.Builder, flags *pflag.FlagSet, explained map[string]bool) {
	var rows, above []string
	flags.VisitAll(func(f *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(f)
		name := strings.TrimSpace("--" + f.Name + " " + value)
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", " + name
		}
		switch row := fmt.Sprintf("| `%s` | %s |\n", name, strings.ReplaceAll(usage, "|", `\|`)); {
		case f.Hidden:
		case explained[row]:
			above = append(above, "`--"+f.Name+"`")
		default:
			rows = append(rows, row)
			explained[row] = true
		}
	})
	if rows != nil {
		page.WriteString("\n| Flag | |\n|---|---|\n" + strings.Join(rows, ""))
	}
	if len(above) > 8 {
		page.WriteString("\nIt also takes the reading and output flags of [tieout](#tieout), as `--help` lists them.\n")
	} else if above != nil {
		page.WriteString("\nAs above: " + strings.Join(above, ", ") + ".\n")
	}
}
