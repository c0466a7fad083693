package rules

// BeyondNames returns the first step that does more than rename, select or drop
// columns in every row, if there is one.
func (r *Rules) BeyondNames() (Step, bool) {
	for _, s := range r.steps {
		switch s.filter.(type) {
		case rename, selection, flaggedSelection, drop:
			if s.when == nil {
				continue
			}
		}
		return s.Step, true
	}
	return Step{}, false
}
