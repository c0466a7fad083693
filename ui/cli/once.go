package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// refuseRepeats makes it an error to give two values to a flag that takes one, in a command and all below it.
func refuseRepeats(command *cobra.Command) {
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		switch flag.Value.(type) {
		case pflag.SliceValue, settingValue:
		default:
			flag.Value = &singleValue{Value: flag.Value, flag: flag}
		}
	})
	for _, below := range command.Commands() {
		refuseRepeats(below)
	}
}

// singleValue is the value of a flag that may be repeated only to the same effect.
type singleValue struct {
	pflag.Value
	flag *pflag.Flag
}

func (v *singleValue) Set(text string) error {
	before := v.String()
	if err := v.Value.Set(text); err != nil {
		return err
	}
	if v.flag.Changed && v.String() != before {
		return repeatedFlag(v.flag.Name)
	}
	return nil
}

// repeatedFlag is an error that leaves out the values, which may hold a password.
type repeatedFlag string

func (name repeatedFlag) Error() string {
	return fmt.Sprintf("--%s is given twice, and takes one value; give it once", string(name))
}
