package job

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/approval"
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
		"approvers": a.readApprovers,
	}
}

func (a *Approval) readWord(text string) error {
	if text != approvalRequired && text != approvalNone {
		return fmt.Errorf("approval is %s or %s, not %s", approvalRequired, approvalNone, words.Quote(text))
	}
	a.said = text
	return nil
}

func (a *Approval) readApprovers(node *yamlfile.Node) error {
	err := yamlfile.Pairs(node, a.readApprover)
	if err == nil && len(a.Approvers) == 1 {
		return errors.New("it takes two approvers, as one signs for preparing and another for approving; " +
			"list those who prepare too")
	}
	return err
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

// Policy returns what the job asks of its decisions.
func (j *Job) Policy() approval.Policy {
	if j.Path == "" {
		return approval.Policy{}
	}
	return approval.Policy{Job: j.Name(), Required: j.Approval.Required(), Approvers: j.Approval.Approvers}
}

// ofApproval is about who has a say.
func (c *change) ofApproval() []string {
	was, now := c.was.Approval, c.now.Approval
	if was.Required() && !now.Required() {
		c.say("approval is no longer required")
	}
	if !was.Required() && len(was.Approvers) == 0 {
		return c.sentences
	}
	for _, person := range now.Approvers {
		if keys := was.Approvers.Fingerprints(person.Name); keys == nil {
			c.say("%s is a new approver", words.Quote(person.Name))
		} else if !slices.Equal(keys, now.Approvers.Fingerprints(person.Name)) {
			c.say("approver %s has other keys", words.Quote(person.Name))
		}
	}
	for _, person := range was.Approvers {
		if now.Approvers.Fingerprints(person.Name) == nil {
			c.say("%s is no longer an approver", words.Quote(person.Name))
		}
	}
	return c.sentences
}
