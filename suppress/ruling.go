package suppress

import "iter"

// Finding is what a verdict rule of the job says about a difference. Histories
// store it by its tags.
type Finding struct {
	// Rule is the rule's name. Verdict is the same, or NoProof if it found no evidence.
	Rule    string `json:"Rule"`
	Verdict string `json:"Verdict"`
	Reason  string `json:"Reason"`
	// Evidence is the row that proves it, and EvidenceFrom where that row is.
	Evidence     []Field `json:"Evidence"`
	EvidenceFrom string  `json:"EvidenceFrom"`
}

// Ruling is what the job's rules and its list say about one difference.
type Ruling struct {
	// Finding is that of the first rule that matched, if one did.
	Finding *Finding
	// Entry covers the difference, which the rules left open.
	Entry *Entry
	// Lapsed covered it once, but has expired or was pinned to other values.
	Lapsed *Entry
	// Held would cover it, but is not approved.
	Held *Entry
	// FollowUp is nil unless it has an owner or comments.
	FollowUp *FollowUp
	// Allowed says which verdicts leave it open. It is set with Finding or Entry.
	Allowed *Allowed
}

// Verdict names the cause of the difference.
func (r Ruling) Verdict() string {
	switch {
	case r.Entry != nil:
		return r.Entry.Verdict
	case r.Finding != nil:
		return r.Finding.Verdict
	}
	return Divergent
}

// Reason says why the difference has its verdict, if anyone has.
func (r Ruling) Reason() string {
	switch {
	case r.Entry != nil:
		return r.Entry.Reason
	case r.Finding != nil:
		return r.Finding.Reason
	}
	return ""
}

// Open reports whether the difference still needs attention.
func (r Ruling) Open() bool {
	return r.Entry == nil && r.Finding == nil || r.Allowed.LeavesOpen(r.Verdict())
}

// free reports whether a suppression may cover the difference.
func (r Ruling) free() bool { return r.Entry == nil && r.Open() }

// Rulings go with the differences of a result. Those that are ruled on alike share one, so a
// difference takes four bytes, and none until something has been said of some difference.
type Rulings struct {
	count int
	// numbers are places in distinct, whose first is the ruling that says nothing.
	numbers  []uint32
	distinct []Ruling
}

// NewRulings returns those of some differences that nothing has ruled on.
func NewRulings(differences int) *Rulings {
	return &Rulings{count: differences, distinct: make([]Ruling, 1)}
}

// Len is the number of differences.
func (r *Rulings) Len() int { return r.count }

// At returns the ruling on a difference.
func (r *Rulings) At(i int) Ruling { return r.distinct[r.number(i)] }

// Open is At(i).Open(), which is far quicker for a difference that nothing rules on.
func (r *Rulings) Open(i int) bool { return r.number(i) == 0 || r.At(i).Open() }

func (r *Rulings) number(i int) uint32 {
	if r.numbers == nil {
		return 0
	}
	return r.numbers[i]
}

// All yields each difference's position and ruling.
func (r *Rulings) All() iter.Seq2[int, Ruling] {
	return func(yield func(int, Ruling) bool) {
		for i := range r.count {
			if !yield(i, r.At(i)) {
				return
			}
		}
	}
}

// Amend changes the rulings on some differences. change is called once for those that share one.
func (r *Rulings) Amend(positions []int, change func(*Ruling)) {
	amended := map[uint32]uint32{}
	for _, i := range positions {
		old := r.number(i)
		if amended[old] == 0 {
			ruling := r.distinct[old]
			change(&ruling)
			amended[old] = r.add(ruling)
		}
		r.set(i, amended[old])
	}
}

// addFindings starts the rulings with what the verdict rules found.
func (r *Rulings) addFindings(findings []*Finding, allowed *Allowed) {
	shared := map[*Finding]uint32{}
	for i, finding := range findings {
		if finding == nil {
			continue
		}
		if shared[finding] == 0 {
			shared[finding] = r.add(Ruling{Finding: finding, Allowed: allowed})
		}
		r.set(i, shared[finding])
	}
}

func (r *Rulings) add(ruling Ruling) (number uint32) {
	r.distinct = append(r.distinct, ruling)
	return uint32(len(r.distinct) - 1)
}

func (r *Rulings) set(i int, number uint32) {
	if r.numbers == nil {
		r.numbers = make([]uint32, r.count)
	}
	r.numbers[i] = number
}
