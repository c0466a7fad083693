package screen

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/theme"
)

// NoteFields are the fields in which an analyst explains differences.
type NoteFields struct {
	Reason, Verdict, Expires *dialog.Field
}

// NewNoteFields returns the fields, filled in from a note. A new one starts with a verdict that the job allows.
func NewNoteFields(r *review.Review, note suppress.Note) NoteFields {
	// A signed note is being edited, and its verdict changes only if someone changes it.
	if note.Verdict != "" && note.Date.IsZero() {
		note.Verdict = r.Job.Allowed.Nearest(note.Verdict)
	}
	return NoteFields{
		Reason:  (&dialog.Field{Label: "Reason", Hint: "why is this acceptable?"}).With(note.Reason),
		Verdict: (&dialog.Field{Label: "Verdict", Hint: "a name for the cause", Options: r.Verdicts()}).With(note.Verdict),
		Expires: (&dialog.Field{Label: "Expires", Hint: "never (or a date, or 30d)"}).With(Date(note.Expires)),
	}
}

// Read returns the note that the fields hold, checked.
func (f NoteFields) Read(r *review.Review) (suppress.Note, error) { return f.read(r, nil) }

// ReadTag is Read for a tag.
func (f NoteFields) ReadTag(r *review.Review, scope suppress.Scope) (review.Tag, error) {
	note, err := f.Read(r)
	return review.Tag{Verdict: note.Verdict, Reason: note.Reason, Expires: note.Expires, Scope: scope}, err
}

// Revise returns a note with what was edited in the fields.
func (f NoteFields) Revise(r *review.Review, old suppress.Note) (suppress.Note, error) {
	return f.read(r, &old)
}

func (f NoteFields) read(r *review.Review, old *suppress.Note) (note suppress.Note, err error) {
	if old != nil {
		note = *old
	}
	if old == nil || f.Reason.Edited() {
		note.Reason = f.Reason.Value()
		if note.Reason == "" {
			return note, f.Reason.Blame(errors.New("give a reason, so that others know why this is acceptable"))
		}
	}
	if old == nil || f.Verdict.Edited() {
		if note.Verdict, err = r.Job.Allowed.Parse(f.Verdict.Value()); err != nil {
			return note, f.Verdict.Blame(err)
		}
	}
	if old == nil || f.Expires.Edited() {
		note.Expires, err = f.ReadExpiry(r)
	}
	return note, err
}

// ReadExpiry returns the expiry that its field holds, checked.
func (f NoteFields) ReadExpiry(r *review.Review) (time.Time, error) {
	expires, err := review.ParseExpiry(f.Expires.Value(), r.AsOf)
	if err == nil {
		err = review.CheckExpiry(expires, r.AsOf)
	}
	return expires, f.Expires.Blame(err)
}

// Date writes a date, or nothing for the zero one.
func Date(date time.Time) string {
	if date.IsZero() {
		return ""
	}
	return date.Format(time.DateOnly)
}

// Signature says who wrote a note and when, and until when it applies.
func Signature(note suppress.Note) string {
	signature := strings.TrimSpace(note.Author + " " + Date(note.Date))
	if !note.Expires.IsZero() {
		signature = strings.TrimPrefix(signature+", until "+Date(note.Expires), ", ")
	}
	return signature
}

// Previewer shows in a form what a change would cover, working it out in the background.
type Previewer struct {
	Host Host
	Form *dialog.Form
	// asked counts the previews, so that a late one does not replace a newer.
	asked int
}

// Set shows lines that need no working out.
func (p *Previewer) Set(lines ...draw.Line) {
	p.asked++
	p.Form.Preview = slices.DeleteFunc(lines, func(line draw.Line) bool { return line == nil })
}

// Covered is a review, or a set of them.
type Covered interface {
	Effect(suppress.Change) (review.Effect, error)
}

// Count shows what a change would cover, followed by a remark.
func (p *Previewer) Count(in Covered, change func() (suppress.Change, error), remark draw.Line) {
	p.Set(draw.Text(theme.Muted, "Counting…"), remark)
	asked := p.asked
	p.Host.Go(func() func() {
		var effect review.Effect
		planned, err := change()
		if err == nil {
			effect, err = in.Effect(planned)
		}
		return func() {
			if asked == p.asked {
				p.Set(describe(effect, err), remark)
			}
		}
	})
}

func describe(effect review.Effect, err error) draw.Line {
	switch {
	case err != nil:
		return draw.Text(theme.Warning, "! "+err.Error())
	case effect.OverCap > 0:
		matches := words.Count(effect.OverCap, "difference")
		return draw.Text(theme.Warning, "! Matches "+matches+", more than the cap, and so covers none.")
	}
	return Covers(effect.Covered)
}

// Covers says how many differences something will cover.
func Covers(n int) draw.Line {
	return draw.Text(theme.Plain, "Covers ").Add(theme.Strong, words.Count(n, "difference")).Add(theme.Plain, ".")
}

// CanTag reports whether tags can be saved. If not, it says why.
func CanTag(host Host, r *review.Review) bool {
	_, err := r.Taggable(nil)
	if err != nil {
		host.Say("A tag needs a job to belong to, but " + err.Error() + ".")
	}
	return err == nil
}

// Taggable returns those of some differences that a suppression can cover. If there are none, it says why.
func Taggable(host Host, r *review.Review, differences []int) []int {
	if !CanTag(host, r) {
		return nil
	}
	taggable, _ := r.Taggable(differences) // CanTag has checked
	if len(taggable) == 0 {
		host.Say("A verdict rule of the job explains this already.")
	}
	return taggable
}
