package job

import (
	"errors"

	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Pushdown says when a database may discard identical rows.
type Pushdown uint8

// The choices. Unless the job says otherwise, a recorded run reads every row, for its snapshots,
// and any other comparison goes by the size of the tables and the speed of the link.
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

// overridePushdown applies --pushdown or --no-pushdown.
func (j *Job) overridePushdown(o Overrides) error {
	switch {
	case o.Pushdown && o.NoPushdown:
		return errors.New("--pushdown and --no-pushdown contradict each other; give one")
	case o.NoPushdown:
		j.Pushdown = PushNever
	case o.Pushdown && !j.confined:
		j.Pushdown = PushAlways
	}
	return nil
}
