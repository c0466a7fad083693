package match

import (
	"math/bits"

	"github.com/tieout-dev/tieout/internal/scratch"
)

// buckets numbers the amounts of each account in a book.
type buckets struct {
	disk *scratch.Disk
	// slots have places in list, from 1.
	slots []int32
	list  []bucket
}

type bucket struct {
	amount  Amount
	account int32
	// lines counts the rows that have the amount, matched or not.
	lines int32
	// last ends the chain of a contest's entrants, if stamp is the contest's.
	last, stamp int32
}

func (b *buckets) reset(amounts int) {
	b.list = b.list[:0]
	b.resize(amounts)
}

func (b *buckets) resize(amounts int) {
	size := 1 << bits.Len(uint(2*amounts+15))
	b.slots = scratch.Reuse(b.disk, b.slots, size)
	clear(b.slots)
	for i := range b.list {
		*b.slotOf(b.list[i].account, b.list[i].amount) = int32(i + 1)
	}
}

func (b *buckets) slotOf(account int32, amount Amount) *int32 {
	mask := uint64(len(b.slots) - 1)
	for at := amount.hash() + uint64(account)*0x9e3779b1; ; at++ {
		slot := &b.slots[at&mask]
		if *slot == 0 || b.list[*slot-1].amount == amount && b.list[*slot-1].account == account {
			return slot
		}
	}
}

// find returns the bucket of an amount, or -1.
func (b *buckets) find(account int32, amount Amount) int32 { return *b.slotOf(account, amount) - 1 }

// of returns the bucket of an amount, which may be new.
func (b *buckets) of(account int32, amount Amount) int32 {
	slot := b.slotOf(account, amount)
	if *slot != 0 {
		return *slot - 1
	}
	b.list = scratch.Append(b.disk, b.list, bucket{amount: amount, account: account})
	*slot = int32(len(b.list))
	if 2*len(b.list) > len(b.slots) {
		b.resize(2 * len(b.list))
	}
	return int32(len(b.list) - 1)
}
