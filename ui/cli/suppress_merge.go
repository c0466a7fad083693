package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/yamllist"
	"github.com/tieout-dev/tieout/suppress"
)

func suppressMergeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "merge BASE OURS THEIRS",
		Short: "Merge two branches' lists entry by entry, for git",
		Long: `Do to the list OURS what was done to THEIRS since both were BASE. git, which merges
lines, stops when two branches add to a list at the same place; this does not. If both
changed one entry differently, ours is kept, the rest is merged, and the exit status is 2.`,
		Example: `  echo '*.suppressions.yaml merge=tieout' >> .gitattributes
  git config merge.tieout.driver 'tieout suppress merge %O %A %B'`,
		Args: cobra.MatchAll(needs(3), atMost(3)),
		RunE: func(_ *cobra.Command, args []string) error {
			var lists [3][]*suppress.Entry
			for i, path := range args {
				if !isFile(path) {
					return fmt.Errorf("%s: there is no such file", path)
				}
				var err error
				if lists[i], err = suppress.List.Load(path); err != nil {
					return err
				}
			}
			change, clash := suppress.Combine(lists[0], lists[1], lists[2])
			// What is merged keeps the signature that it had.
			if _, _, err := suppress.List.Edit(args[1], change, yamllist.Signature{}); err != nil {
				return err
			}
			if clash != nil {
				return fmt.Errorf("%w; this branch's version is kept, so edit it if the other's is right", clash)
			}
			return nil
		},
	}
}
