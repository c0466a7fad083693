package job

import "github.com/tieout-dev/tieout/internal/yamlfile"

// Pushdown says when a database may discard identical rows.
type Pushdown uint8

// The choices. Unless the job says otherwise, a recorded run reads every row, for its snapshots.
const (
	PushUnlessRecording Pushdown = iota
	PushAlways
	PushNever
)

func (p *Pushdown) read(node *yamlfile.Node) error {
	var on bool
	err := yamlfile.Bool(&on)(node)
	*p = PushNever
	if on {
		*p = PushAlways
	}
	return err
}
