package job

import (
	"github.com/tieout-dev/tieout/compare/golden"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Daily is the part of a job that is about running it day after day.
type Daily struct {
	Golden golden.Policy
}

func (d *Daily) fields() map[string]yamlfile.Reader {
	return map[string]yamlfile.Reader{
		"golden": func(node *yamlfile.Node) error { return yamlfile.Fields(node, policyFields(&d.Golden)) },
	}
}
