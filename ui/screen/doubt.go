package screen

import (
	"errors"
	"slices"

	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/ui/dialog"
)

// doubt is a question that an edit has raised, such as the order of the dates in a column that it
// has mapped. It is a further field of the edit's form, and the answer is saved with the edit.
type doubt struct {
	*Question
	field *dialog.Field
}

// raise adds the question of a failed trial to the form, unless it is there, and returns what to say of the failure.
func (v *reviser) raise(failure error) error {
	q := SpellingQuestion(failure)
	if q == nil || v.revision == nil || v.revision.Edit == nil {
		return failure
	}
	at := slices.IndexFunc(v.doubts, func(d doubt) bool { return d.Source == q.Source && d.Setting == q.Setting })
	if at < 0 {
		at = len(v.doubts)
		field := &dialog.Field{Label: q.Source, Options: q.Labels, Fixed: true}
		v.doubts = append(v.doubts, doubt{q, field})
		v.form.Fields = append(slices.Clip(v.form.Fields), field)
		if len(v.form.Fields) == len(v.doubts) { // otherwise the analyst may be typing in another
			v.form.Focus(field)
		}
	}
	return v.doubts[at].field.Blame(errors.New(q.Title + " " + q.About))
}

// answered returns a revision that also saves the answers so far.
func (v *reviser) answered(revision *Revision) *Revision {
	if revision == nil || revision.Edit == nil {
		return revision
	}
	with := *revision
	for _, d := range v.doubts {
		if at := slices.Index(d.Labels, d.field.Value()); at >= 0 {
			with.Edit = job.Together(with.Edit, d.Saving(d.Values[at]))
		}
	}
	return &with
}
