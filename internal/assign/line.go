package assign

import "container/heap"

// OnLine returns, for each of a few sorted points, its partner among as many
// or more. The cost is their distance, and the time n log n.
//
// Partners never cross, so all that must be found is which of the many are used.
// One sweep pairs greedily, and keeps what it would cost to take each step back.
func OnLine(few, many []float64) []int {
	s := sweep{used: make([]bool, len(many))}
	for i, j := 0, 0; i < len(few) || j < len(many); {
		if j == len(many) || i < len(few) && few[i] < many[j] {
			s.seek(few[i])
			i++
		} else {
			s.offer(many[j], j)
			j++
		}
	}
	var partners []int
	for j, used := range s.used {
		if used {
			partners = append(partners, j)
		}
	}
	return partners
}

type sweep struct {
	used []bool
	// free are the ways to serve a later seeker, and moves the ways to use a later offer.
	free, moves options
	// waiting counts the seekers that had nothing on their left.
	waiting int
}

func (s *sweep) seek(at float64) {
	if len(s.free) == 0 {
		s.waiting++
		return
	}
	best := heap.Pop(&s.free).(option)
	s.used[best.point] = true
	heap.Push(&s.moves, option{-best.cost - 2*at, best.point})
}

func (s *sweep) offer(at float64, point int) {
	switch {
	case s.waiting > 0:
		s.waiting--
		s.used[point] = true
	case len(s.moves) > 0 && s.moves[0].cost+at < 0:
		best := heap.Pop(&s.moves).(option)
		s.used[best.point] = false
		s.used[point] = true
		heap.Push(&s.free, option{-best.cost - 2*at, best.point})
	default:
		heap.Push(&s.free, option{-at, point})
	}
}

// option changes the total by its cost plus the place of whoever takes it, and uses or frees a point.
type option struct {
	cost  float64
	point int
}

// options is a heap with the cheapest first.
type options []option

func (o *options) Len() int           { return len(*o) }
func (o *options) Less(i, j int) bool { return (*o)[i].cost < (*o)[j].cost }
func (o *options) Swap(i, j int)      { (*o)[i], (*o)[j] = (*o)[j], (*o)[i] }
func (o *options) Push(x any)         { *o = append(*o, x.(option)) }

func (o *options) Pop() any {
	last := (*o)[len(*o)-1]
	*o = (*o)[:len(*o)-1]
	return last
}
