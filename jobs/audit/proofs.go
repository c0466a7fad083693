package audit

import (
	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/jobs/job"
)

// Proof is a file by which someone without tieout can check a signature.
type Proof struct {
	Name string
	Text []byte
}

// Proofs returns the statements and the signatures of each of some items that is approved under
// those, named by its fingerprint. If there are any, the job's approvers come last.
func Proofs(j *job.Job, items []*Item) (files []Proof) {
	add := func(name string, stamp *approval.Stamp, state approval.State, content []byte) {
		files = append(files, Proof{name, stamp.Statement(state, content)}, Proof{name + ".sig", stamp.Signature.Armored()})
	}
	for _, item := range items {
		if item.State != approval.Approved || item.Stamp.Signature == "" {
			continue
		}
		name, d := item.Kind+"-"+item.Fingerprint(), item.Decision()
		add(name+".txt", item.Stamp, approval.Approved, d.Content)
		if d.Submitted != nil {
			add(name+"-submitted.txt", d.Submitted, approval.Submitted, d.Content)
		}
	}
	if files == nil {
		return nil
	}
	return append(files, Proof{"allowed_signers", j.Approval.Approvers.AllowedSigners()})
}
