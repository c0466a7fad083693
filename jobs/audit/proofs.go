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

// Proofs returns the statement and the signature of each of some items that is approved under
// one, named by its fingerprint. If there are any, the job's approvers come last.
func Proofs(j *job.Job, items []*Item) (files []Proof) {
	for _, item := range items {
		if item.State != approval.Approved || item.Stamp.Signature == "" {
			continue
		}
		name := item.Kind + "-" + item.Fingerprint() + ".txt"
		statement := item.Stamp.Statement(approval.Approved, item.Decision().Content)
		files = append(files, Proof{name, statement}, Proof{name + ".sig", item.Stamp.Signature.Armored()})
	}
	if files == nil {
		return nil
	}
	return append(files, Proof{"allowed_signers", j.Approval.Approvers.AllowedSigners()})
}
