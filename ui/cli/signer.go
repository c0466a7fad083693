package cli

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/tieout-dev/tieout/internal/exit"
	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
)

const authorHelp = "the `NAME` to sign with (default: $TIEOUT_AUTHOR, or your user name)"

// signerFlags say who signs, and with which key if the job lists approvers.
type signerFlags struct {
	author, keyFile string
}

func (f *signerFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.author, "author", "", authorHelp)
	flags.StringVar(&f.keyFile, "ssh-key", "",
		"if the job lists approvers, sign with the key in this `FILE` (default: $TIEOUT_SSH_KEY, or ssh-agent)")
}

// session returns that of the signer.
func (f *signerFlags) session() *review.Session {
	session := newSession(f.author)
	session.Keys.File = cmp.Or(f.keyFile, session.Keys.File)
	if isTerminal(os.Stdin) {
		session.Keys.Passphrase = askPassphrase
	}
	return session
}

// usualKeys are where the environment says that the user's SSH key is.
func usualKeys() signature.Keyring {
	return signature.Keyring{File: os.Getenv("TIEOUT_SSH_KEY"), Agent: os.Getenv("SSH_AUTH_SOCK")}
}

func askPassphrase(file string) ([]byte, error) {
	fmt.Fprintf(messages, "Passphrase for %s: ", words.Printable(file))
	defer fmt.Fprintln(messages)
	terminal := int(os.Stdin.Fd())
	if echoing, err := term.GetState(terminal); err == nil {
		defer exit.Before(func() { _ = term.Restore(terminal, echoing) })()
	}
	return term.ReadPassword(terminal)
}
