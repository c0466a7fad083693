package matches

import (
	"context"

	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/ui/dialog"
)

// finder is the typed text, which narrows the open rows of every source or else the shelf.
type finder struct {
	text    string
	running bool
	stop    context.CancelFunc
}

func (f *finder) cancel() {
	if f.running {
		f.stop()
		f.running = false
	}
}

func (s *Screen) openFind() {
	move := func(by int) {
		if s.shelf != nil {
			s.shelf.panes.List.Move(by)
		} else if s.board != nil {
			s.board.list().Move(by)
		}
	}
	find := &dialog.Find{Hint: "amount, date or text", Changed: s.setFind, Move: move}
	find.Input.Offer(s.find.text)
	s.host.Open(find)
}

func (s *Screen) setFind(text string) {
	s.find.text = text
	s.search()
}

// search narrows what is listed, in the background.
func (s *Screen) search() {
	s.find.cancel()
	b, shelf, text := s.board, s.shelf, s.find.text
	if b == nil || shelf != nil && shelf.items == nil {
		return // it searches once they are there
	}
	finder := b.Finder(text)
	rows, admits := len(b.Open), func(at int) bool { return finder.InRecord(b.Open[at].Record) }
	show := func(hits bitset.Set) {
		b.hits, b.found = hits, text != ""
		b.relist()
		b.leaveEmptyList()
	}
	if shelf != nil {
		items := shelf.items
		rows, admits = len(items), func(at int) bool { return finder.InItem(items[at]) }
		show = func(hits bitset.Set) { shelf.list(hits, text != "") }
	}
	if text == "" {
		show(nil)
		return
	}
	ctx, stop := context.WithCancel(context.Background())
	s.find.running, s.find.stop = true, stop
	s.host.Go(func() func() {
		var hits bitset.Set
		for at := 0; at < rows && ctx.Err() == nil; at++ {
			hits.Put(at, admits(at))
		}
		return func() {
			if ctx.Err() == nil {
				s.find.cancel()
				show(hits)
			}
		}
	})
}
