package cli

import (
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tieout-dev/tieout/internal/sqldb"
)

// refuseLoginAsOutput keeps a password out of the name of a file, whichever command would write it.
func refuseLoginAsOutput(command *cobra.Command, _ []string) error {
	flag := command.Flags().Lookup("output")
	if flag == nil || !flag.Changed {
		return nil
	}
	paths := []string{flag.Value.String()}
	if several, is := flag.Value.(pflag.SliceValue); is {
		paths = several.GetSlice()
	}
	for _, path := range paths {
		if sqldb.HoldsSecret(path) && !exists(path) {
			return errors.New("-o names a file, and this may hold a password; to write to a database, " +
				"use tieout golden --into postgres://user:password@host:port/database")
		}
	}
	return nil
}
