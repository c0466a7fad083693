// Package keys declares what keys do. Dispatch, the footer, help, the command
// palette and the table in the docs all read the same declarations.
package keys

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/theme"
)

// Binding is an action and the keys for it.
type Binding struct {
	// Keys are Bubble Tea's names, separated by spaces, with "space" for the space bar.
	Keys string
	Help string
	// Hint is a word for the footer. Most bindings have none.
	Hint string
	// Minor hints are the first to give way in a narrow footer.
	Minor bool
	// Idle is set while it has nothing to do. Its keys then go to a later binding.
	Idle bool
	// Asks is set if a reason or a value is typed right after it, unless it says why not.
	Asks bool
	Do   func()
}

// Group is the bindings of one place.
type Group struct {
	Title    string
	Bindings []Binding
	// Off is set while the analyst is somewhere else.
	Off bool
	// Where, if set, tells someone who is somewhere else where that is, as in "in the list".
	Where string
}

// Has reports whether a key is one of the group's, whether or not that applies now.
func (g Group) Has(key string) bool {
	return slices.ContainsFunc(g.Bindings, func(b Binding) bool { return b.has(key) })
}

func (b Binding) has(key string) bool { return slices.Contains(strings.Fields(b.Keys), named(key)) }

// named returns a key as bindings have it.
func named(key string) string {
	if key == " " {
		return "space"
	}
	return key
}

// Active returns the bindings that apply. Of two for one key, the first wins.
func Active(groups []Group) []Binding {
	var bindings []Binding
	for _, group := range groups {
		if !group.Off {
			bindings = append(bindings, group.Bindings...)
		}
	}
	return bindings
}

// Dispatch does what a key is bound to, and reports whether it is bound.
func Dispatch(groups []Group, key string) bool {
	binding, bound := Find(groups, key)
	if bound {
		binding.Do()
	}
	return bound
}

// Find returns the binding that takes a key now.
func Find(groups []Group, key string) (Binding, bool) {
	for _, binding := range Active(groups) {
		if !binding.Idle && binding.has(key) {
			return binding, true
		}
	}
	return Binding{}, false
}

var arrows = map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→"}

// Label returns a key as it is shown.
func Label(key string) string { return cmp.Or(arrows[key], named(key)) }

// Labels returns the keys as they are shown.
func (b Binding) Labels() []string {
	labels := strings.Fields(b.Keys)
	for i, name := range labels {
		labels[i] = Label(name)
	}
	return labels
}

// Footer draws the hints that fit. The last two always stay, as they lead to help and out.
func Footer(groups []Group, width int) draw.Line {
	hinted := slices.DeleteFunc(Active(groups), func(b Binding) bool { return b.Hint == "" })
	for {
		var line draw.Line
		least := len(hinted) - 3
		for i, binding := range hinted {
			line = line.Add(theme.Accent, " "+binding.Labels()[0]).Add(theme.Muted, " "+binding.Hint+" ")
			if binding.Minor {
				least = i
			}
		}
		if line.Width() <= width || least < 0 {
			return line.Cut(width)
		}
		hinted = slices.Delete(hinted, least, least+1)
	}
}
