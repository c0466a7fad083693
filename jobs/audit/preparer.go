package audit

import (
	"fmt"

	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/jobs/job"
)

// preparer submits what one edit decides. Without their key the edit is saved all the same, and waits for one.
type preparer struct {
	by  Editor
	job *job.Job
	pen *signature.Pen
	// unsigned says why they could not sign.
	unsigned error
}

// submit returns the record of a decision that they have just made.
func (p *preparer) submit(d approval.Decision) approval.Record {
	policy := p.job.Policy()
	if p.pen == nil && p.unsigned == nil {
		p.pen, p.unsigned = policy.Approvers.Pen(p.by.Author, p.by.Keys)
	}
	var record approval.Record
	if p.unsigned == nil {
		record, p.unsigned = policy.Submit(d, p.pen, p.by.Date)
	}
	if p.unsigned != nil {
		return d.ClaimedBy(p.by.Author)
	}
	return record
}

// close lets go of their key, and tells them if it did not sign.
func (p *preparer) close() {
	if p.pen != nil {
		p.pen.Close()
	}
	if p.unsigned != nil && p.by.Warn != nil {
		p.by.Warn(fmt.Sprintf("this is not signed, and cannot be approved until an approver runs tieout submit %s --all: %v",
			p.job.Name(), p.unsigned))
	}
}
