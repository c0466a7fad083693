package xmlfeed

import (
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/sources/nested"
)

// turns counts the groups so far, by their path and the values that they carry to their rows.
type turns map[xxh3.Uint128]int

// carryTurn numbers a group whose rows would look like an earlier group's. What else
// it holds is compared by its position, so a record that moved would not be seen.
func (p *pass) carryTurn(group *nested.Field, path string) error {
	label := []byte(path)
	for _, c := range p.carried {
		label = append(append(label, 0), c.step...)
		label = append(append(label, 0), c.value...)
	}
	hash := xxh3.Hash128(label)
	p.turns[hash]++
	if p.turns[hash] == 1 {
		return nil
	}
	name := group.Name + " (turn)"
	turn := carried{value: strconv.AppendInt(nil, int64(p.turns[hash]), 10), step: "position()", line: p.scanner.Line()}
	return p.carry([]byte(name), path+ownTurn, name, turn)
}
