package reports

import (
	"strings"
	"testing"
)

func TestRecordsAreKeptOnceAndWithinTheirRoom(t *testing.T) {
	c := newComparison(compared(t, byID, "id,a,b\n1,x,x\n2,x,x\n", "id,a,b\n1,y,y\n2,y,x\n"), nil)
	for room, want := range map[int]string{recordBytes: "0 0 1", 1: "0 0 -1"} {
		book := newRecordBook(false)
		book.room = room
		var numbers []string
		at := new(cursor)
		for i := range c.listed() {
			c.move(at, i)
			numbers = append(numbers, string(book.number(at).Text))
		}
		expect(t, strings.Join(numbers, " "), want)
	}
}
