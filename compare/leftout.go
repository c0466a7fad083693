package compare

import (
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// leftOutPaths are where any source has other records than those that were
// named. A path is true, and those of what holds it are false.
type leftOutPaths map[string]bool

func (p *plan) leftOutPaths() leftOutPaths {
	paths := leftOutPaths{}
	for _, source := range p.sources {
		for _, line := range source.Table.Outside {
			if !line.LeftOut {
				continue
			}
			paths[line.Name] = true
			for path := above(line.Name); path != "" && !paths[path]; path = above(path) {
				paths[path] = false
			}
		}
	}
	return paths
}

func above(path string) string { return path[:max(0, strings.LastIndexByte(path, '/'))] }

// repeatNumber matches the [2] of a step, or the /[2] that starts a path in an array.
var repeatNumber = words.Pattern(`/?\[\d+\]`)

// cover reports whether a value is of such records, or is the empty element that would hold them.
func (paths leftOutPaths) cover(line table.Outside) bool {
	if len(paths) == 0 {
		return false
	}
	own := repeatNumber().ReplaceAllString(line.Name, "")
	for path := own; path != ""; path = above(path) {
		if paths[path] {
			return true
		}
	}
	_, holds := paths[own]
	return line.LeftOut || holds && strings.Join(line.Cells, "") == ""
}
