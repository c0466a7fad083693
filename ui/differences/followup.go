package differences

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// openFollowUp asks for an owner and a comment. The cursor starts at the comment if commenting is set.
func (s *Screen) openFollowUp(commenting bool) {
	chosen := s.list.Chosen()
	if len(chosen) == 0 {
		s.host.Say(nothingSelected)
		return
	}
	if !screen.CanTag(s.host, s.review) {
		return
	}
	owner := s.ownerField(chosen)
	comment := &dialog.Field{Label: "Comment", Hint: "none"}
	form := &dialog.Form{
		Title:   "Follow up " + words.Count(len(chosen), "difference"),
		Verb:    "save",
		About:   s.about(chosen),
		Fields:  []*dialog.Field{owner, comment},
		Preview: []draw.Line{draw.Text(theme.Muted, "This explains nothing, and stays through new values and tags.")},
	}
	if commenting {
		form.Focus(comment)
	}
	form.Submit = func() error {
		f := review.FollowUp{Comment: comment.Value()}
		if owner.Edited() {
			f.Owner = cmp.Or(owner.Value(), suppress.Nobody)
		}
		if f == (review.FollowUp{}) {
			return errors.New("give another owner, or write a comment")
		}
		s.saveFollowUp(form, chosen, f)
		return nil
	}
	s.host.Open(form)
}

// ownerField starts with the owner that the chosen differences share, if they do.
func (s *Screen) ownerField(chosen []int) *dialog.Field {
	options := suppress.Owners(s.review.Listed.All())
	if me := s.review.Session.Author; me != "" && !slices.Contains(options, me) {
		options = append(options, me)
	}
	field := &dialog.Field{Label: "Owner", Hint: suppress.Nobody, Options: append(options, suppress.Nobody)}
	first := s.ruling(chosen[0]).Owner()
	if slices.ContainsFunc(chosen, func(i int) bool { return s.ruling(i).Owner() != first }) {
		field.Hint = "as they are"
		return field
	}
	return field.With(first)
}

func (s *Screen) saveFollowUp(form *dialog.Form, chosen []int, f review.FollowUp) {
	count := words.Count(len(chosen), "difference")
	what, did := "comment on "+count, "Commented on "+count+"."
	if f.Owner != "" {
		what, did = "assignment of "+count, "Assigned "+count+" to "+f.Owner+"."
	}
	s.list.Unmark()
	s.host.Edit(screen.Edit{
		Apply: func(r *review.Review) (*review.Review, string, error) {
			next, err := r.Commit(review.Edit{What: what, Suppressions: r.FollowingUp(chosen, f)})
			if err != nil {
				return nil, "", fmt.Errorf("the %s was not saved: %w", what, err)
			}
			if owner := next.Outcome.Rulings.At(chosen[0]).Owner(); f.Owner == suppress.Nobody && owner != "" {
				return next, "A pattern still gives it to " + owner + "; the screen Suppressions has that.", nil
			}
			return next, did, nil
		},
		Done: screen.ReopenOnFailure(s.host, form),
	})
}

// followUpStory tells of the owner, and then the comments from the latest back.
func (sub subject) followUpStory(add func(sign, text draw.Line)) {
	if owner := sub.ruling.Owner(); owner != "" {
		by := "  from " + screen.Signature(sub.ruling.FollowUp.Assignment.Note)
		add(draw.Text(theme.Accent, "@"), draw.Text(theme.Strong, owner).Add(theme.Muted, by))
	}
	for _, comment := range slices.Backward(sub.ruling.Comments()) {
		signature := "  " + screen.Signature(comment.Note)
		add(draw.Text(theme.Accent, "»"), draw.Whole(theme.Plain, comment.Comment).Add(theme.Muted, signature))
	}
}

// ownerCell draws a difference's owner, and a mark if it has comments.
func ownerCell(ruling suppress.Ruling) (line draw.Line) {
	if owner := ruling.Owner(); owner != "" {
		line = draw.Text(theme.Plain, owner+" ")
	}
	if len(ruling.Comments()) > 0 {
		line = line.Add(theme.Accent, "»")
	}
	return line
}
