// Package demo holds the bundled examples. Their data is invented, and is the
// same every time.
package demo

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
)

// files has a folder per example, with its job and whatever is not generated.
//
//go:embed examples
var files embed.FS

type example struct {
	name     string
	generate func(folder string) error
}

var examples = []example{
	{"replica", writeReplica},
	{"vendors", writeVendors},
	{"trades", writeTrades},
	{"migration", writeMigration},
	{"bank", writeBank},
}

// Names lists the examples. The first is the default.
func Names() []string {
	names := make([]string, len(examples))
	for i, e := range examples {
		names[i] = e.name
	}
	return names
}

// Create puts an example in a new folder, which is a scratch one if none is named,
// and returns the path of its job.
func Create(name, folder string) (string, error) {
	at := slices.Index(Names(), name)
	if at < 0 {
		return "", fmt.Errorf("there is no example %s; %s", words.Quote(name), words.Suggest(name, Names()))
	}
	folder, err := newFolder(folder)
	if err != nil {
		return "", err
	}
	if err := examples[at].write(folder); err != nil {
		return "", errors.Join(err, os.RemoveAll(folder))
	}
	return filepath.Abs(job.In(folder)[0])
}

func (e example) write(folder string) error {
	fixed, err := fs.Sub(files, "examples/"+e.name)
	if err != nil {
		return err
	}
	return errors.Join(os.CopyFS(folder, fixed), e.generate(folder))
}

func newFolder(path string) (string, error) {
	if path == "" {
		scratch, err := os.MkdirTemp("", "tieout-demo-")
		if err != nil {
			return "", fmt.Errorf("%w; set TMPDIR to a folder you can write to", err)
		}
		return scratch, nil
	}
	if err := os.Mkdir(path, 0o777); err != nil {
		return "", fmt.Errorf("%w; name a new folder, in one that you can write to", err)
	}
	return path, nil
}

func writeFiles(folder string, texts map[string]string) error {
	for name, text := range texts {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text+"\n"), 0o666); err != nil {
			return err
		}
	}
	return nil
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func day(year, month, day int) time.Time {
	return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
}
