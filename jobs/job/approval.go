package job

import (
	"errors"
	"fmt"

	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Approval says whether decisions need a second person, and who that may be.
type Approval struct {
	// Approvers are empty if anyone may approve, under a name that is only a claim.
	Approvers signature.Roster
	// said is the job's own word for it, if it has one.
	said string
}

const (
	approvalRequired = "required"
	approvalNone     = "none"
)

// Required reports whether a decision has no effect until someone else approves it.
// Listing approvers asks for that, unless the job says otherwise.
func (a Approval) Required() bool {
	return a.said == approvalRequired || a.said == "" && len(a.Approvers) > 0
}

func (a *Approval) fields() map[string]yamlfile.Reader {
	return map[string]yamlfile.Reader{
		"approval":  yamlfile.Text(a.readWord),
		"approvers": func(node *yamlfile.Node) error { return yamlfile.Pairs(node, a.readApprover) },
	}
}

func (a *Approval) readWord(text string) error {
	if text != approvalRequired && text != approvalNone {
		return fmt.Errorf("approval is %s or %s, not %s", approvalRequired, approvalNone, words.Quote(text))
	}
	a.said = text
	return nil
}

func (a *Approval) readApprover(name, value *yamlfile.Node) error {
	var keys []string
	if err := yamlfile.Strings(&keys)(value); err != nil {
		return err
	}
	if len(keys) == 0 {
		return errors.New("an approver needs an SSH public key; give the one line of their .pub file")
	}
	for _, key := range keys {
		if err := a.Approvers.Add(name.Value, key); err != nil {
			return err
		}
	}
	return nil
}
