package job

import (
	"errors"

	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// FromText returns the job whose Text is given, as a run keeps it. It reads no file. Its
// secrets are gone, so it is for setting against another job, and not for running.
func FromText(path string, text []byte) (*Job, error) {
	tops, err := yamlfile.Documents(text)
	if err == nil && len(tops) == 0 {
		err = errors.New("the job's text is empty")
	}
	if err != nil {
		return nil, yamlfile.In(path, err)
	}
	j := &Job{Path: path, texts: [][]byte{text}, includesGiven: true}
	for _, included := range tops[1:] {
		if err := j.readIncluded(path, included); err != nil {
			return nil, err
		}
	}
	if err := j.readWhole(tops[0]); err != nil {
		return nil, err
	}
	return j, nil
}
