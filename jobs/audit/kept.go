package audit

import (
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/internal/yamllist"
	"github.com/tieout-dev/tieout/jobs/job"
)

// Texts are those of a job's lists at some time, by their names. A list that had no file has none.
type Texts map[string][]byte

// Paths returns where a job's lists are, by their names.
func Paths(j *job.Job) map[string]string {
	paths := map[string]string{}
	for _, l := range lists {
		paths[l.name()] = l.path(j)
	}
	return paths
}

// ReadTexts returns the lists as they are now. The disk may be nil.
func ReadTexts(j *job.Job, onto *scratch.Disk) (Texts, error) {
	texts := Texts{}
	for name, path := range Paths(j) {
		text, err := yamllist.Read(path, onto)
		if err != nil {
			return nil, err
		}
		if text != nil {
			texts[name] = text
		}
	}
	return texts, nil
}

// Decision is an item of a list that has its effect.
type Decision struct {
	// List is the name of its list, and Noun what that calls an item.
	List, Noun string
	yamllist.Told
	// By names its author and editors, and Approval says who approved it, if anyone had to.
	By, Approval string
	// Content is the digest of all that it says.
	Content string
	// Idle is set if it decides nothing.
	Idle bool
}

// InForce returns the items of all the lists that have their effect in a job.
func (t Texts) InForce(j *job.Job) (all []Decision, _ error) {
	for _, l := range lists {
		decisions, err := l.inForce(j, t[l.name()])
		if err != nil {
			return nil, err
		}
		all = append(all, decisions...)
	}
	return all, nil
}

func (l *List[T]) inForce(j *job.Job, text []byte) (decisions []Decision, _ error) {
	f := l.Format
	items, err := f.Parse(l.Path(j), text)
	l.judge(j, items)
	for _, item := range f.InForce(items) {
		parts := f.Parts(item)
		decisions = append(decisions, Decision{
			List:     l.name(),
			Noun:     f.Noun,
			Told:     f.Tell(item),
			By:       parts.Written.By(*parts.Author),
			Approval: parts.Written.Standing().Describe(),
			Content:  signature.Digest(f.Decision(item).Content),
			Idle:     l.Idle != nil && l.Idle(j, item),
		})
	}
	return decisions, err
}

// Done says what a deed did to an item that was there, as in "removed".
func (d Deed) Done() string {
	switch d.Action {
	case actionRemove:
		return "removed"
	case actionReject:
		return "rejected"
	case actionApprove:
		return "approved"
	}
	return "edited"
}
