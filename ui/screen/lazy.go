package screen

// Lazy is something that takes a while to work out from a review or a result,
// and so is left until it is drawn.
type Lazy[From comparable, T any] struct {
	from         From
	value        T
	asked, ready bool
	then         func(T)
}

// Get returns the value if it is ready, and otherwise has it worked out in the background.
func (l *Lazy[From, T]) Get(host Host, from From, work func() T) (value T, ready bool) {
	if !l.asked || from != l.from {
		*l = Lazy[From, T]{from: from, asked: true, then: l.then}
		host.Go(func() func() {
			value := work()
			return func() {
				if l.from == from {
					l.value, l.ready = value, true
					l.Then(l.then)
				}
			}
		})
	}
	return l.value, l.ready
}

// Then uses the value that was last asked for, as soon as it is ready.
func (l *Lazy[From, T]) Then(use func(T)) {
	l.then = use
	if l.ready && use != nil {
		l.then = nil
		use(l.value)
	}
}
