package job

import (
	"bytes"
	"fmt"
	"os"

	"github.com/tieout-dev/tieout/internal/atomicfile"
)

// SaveOrJoin saves a job that was made from files under a free name in the current
// folder. If someone else has just saved the very same job, it returns that one,
// so that people who tag the same files at once share one list.
func (j *Job) SaveOrJoin(draft Draft) (saved *Job, err error) {
	err = atomicfile.Locked(j.Name()+".first", func() error {
		for n := 1; ; n++ {
			path := j.numberedPath(n)
			if !taken(path) {
				saved, err = j.Save(path, draft)
				return err
			}
			text, err := j.draft(path, draft)
			if err != nil {
				return err
			}
			if theirs, _ := os.ReadFile(path); bytes.Equal(theirs, text) {
				saved, err = parse(path, text)
				return err
			}
		}
	})
	return saved, err
}

func (j *Job) numberedPath(n int) string {
	if n == 1 {
		return j.Name() + Suffix
	}
	return fmt.Sprintf("%s-%d%s", j.Name(), n, Suffix)
}
