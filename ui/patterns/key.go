package patterns

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// KeyAlarm says, on every screen, that few rows pair, and offers a better key.
type KeyAlarm struct {
	Host   screen.Host
	review *review.Review
	// better looks for a key, once for each result, and stop ends that.
	better func() betterKey
	stop   context.CancelFunc
	found  *betterKey
}

type betterKey struct {
	columns []string
	paired  int
}

// Show gives the alarm the review, at first and after every edit and reload.
func (a *KeyAlarm) Show(r *review.Review) {
	old := a.review
	a.review = r
	if old != nil && old.Result == r.Result {
		return
	}
	a.silence()
	if review.FewAligned(r.Result) == "" {
		return
	}
	ctx, stop := context.WithCancel(context.Background())
	better := sync.OnceValue(func() betterKey {
		columns, paired, _ := r.BetterKey(ctx) // sources that cannot be compared without this key offer no other
		return betterKey{columns, paired}
	})
	a.better, a.stop = better, stop
	a.Host.Go(func() func() {
		found := better()
		return func() {
			if ctx.Err() == nil {
				a.found = &found
			}
		}
	})
}

// Hide is for when no one table is shown.
func (a *KeyAlarm) Hide() {
	a.review = nil
	a.silence()
}

func (a *KeyAlarm) silence() {
	if a.better != nil {
		a.stop()
	}
	a.better, a.found = nil, nil
}

// Keys returns the key that takes the offer.
func (a *KeyAlarm) Keys() keys.Group {
	return keys.Group{Title: "When few rows pair", Off: a.better == nil, Bindings: []keys.Binding{
		{Keys: "B", Help: "Switch to a better key, and save it in the job", Do: a.switchKey},
	}}
}

func (a *KeyAlarm) switchKey() {
	better, stop := a.better, a.stop
	a.Host.Edit(screen.Edit{
		Doing: "Changing the key",
		Slow: func(ctx context.Context, s *tableset.Set, progress *table.Progress) (*tableset.Set, string, error) {
			defer context.AfterFunc(ctx, stop)()
			key := better().columns
			if err := ctx.Err(); err != nil {
				return nil, "", fmt.Errorf("the key was not changed: %w", err)
			}
			return screen.OfOne(switchTo(ctx, s.One(), key, progress))
		},
		Done: func(err error) {
			// The search ended with it, and has to start again.
			if r := a.review; r != nil && errors.Is(err, context.Canceled) {
				a.Hide()
				a.Show(r)
			}
		},
	})
}

func switchTo(
	ctx context.Context,
	r *review.Review,
	key []string,
	progress *table.Progress,
) (*review.Review, string, error) {
	if key == nil {
		return r, "No other key pairs most of the rows.", nil
	}
	p, err := r.ProposeKey(ctx, key, progress)
	if err == nil {
		r, err = r.Commit(review.Edit{What: "change of key", Job: p})
	}
	if err != nil {
		return nil, "", fmt.Errorf("the key was not changed: %w", err)
	}
	paired := words.Count(r.Result.Rows.Paired, "row")
	return r, fmt.Sprintf("The key is now %s, which pairs %s.", words.List(key), paired), nil
}

// View draws the alarm, or nothing if all is well.
func (a *KeyAlarm) View(width int) []draw.Line {
	if a.better == nil {
		return nil
	}
	warning := review.FewAligned(a.review.Result)
	advice := draw.Text(theme.Muted, "Looking for a better key…")
	switch {
	case a.found == nil:
	case a.found.columns != nil:
		advice = draw.Text(theme.Accent, "B").
			Add(theme.Plain, " switches to ").
			Add(theme.Strong, words.List(a.found.columns)).
			Add(theme.Plain, ", which pairs "+words.Count(a.found.paired, "row")+".")
	case a.review.Result.Matched() || a.review.Run != nil:
		advice = draw.Text(theme.Plain, "No other key pairs most rows. See Patterns for keys that nearly match.")
	default:
		advice = draw.Text(theme.Plain, "No other key pairs most rows. ").
			Add(theme.Accent, "P").
			Add(theme.Plain, " pairs them by matching their values.")
	}
	banner := " ! " + strings.ToUpper(warning[:1]) + warning[1:]
	padding := strings.Repeat(" ", max(0, width-draw.Text(theme.Plain, warning).Width()-3))
	return []draw.Line{
		draw.Text(theme.Highlight, banner+padding).Cut(width),
		draw.Join(draw.Space(3), advice).Cut(width),
	}
}
