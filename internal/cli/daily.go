package cli

import "github.com/spf13/cobra"

// dailyCommands are those that record runs, or read the record.
func dailyCommands() []*cobra.Command { return nil }
