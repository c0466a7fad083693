//go:build !windows

// Command screenshot makes the pictures of the workbench in docs/images, by
// running the real program on its demo. Run it from the top of the repository:
//
//	go run ./docs/tools/screenshot
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/charmbracelet/x/vt"

	"github.com/tieout-dev/tieout/docs/tools/screenshot/terminal"
)

// step is keys to press, and a text that shows that they have had their effect.
type step struct{ keys, shows string }

type picture struct {
	name          string
	width, height int
	steps         []step
}

var pictures = []picture{
	{"workbench.svg", 150, 28, []step{{"", "1 of"}, {"jjjjj", "6 of"}}},
	{"patterns.svg", 170, 18, []step{{"", "1 of"}, {"2", "by count"}}},
}

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	scratch, err := os.MkdirTemp("", "tieout-pictures-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	program := filepath.Join(scratch, "tieout")
	if output, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	for _, p := range pictures {
		demo := exec.Command(program, "demo")
		demo.Env = []string{"TMPDIR=" + scratch}
		drawn, err := p.take(demo)
		if err == nil {
			err = os.WriteFile(filepath.Join("docs", "images", p.name), []byte(drawn), 0o666)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
	}
	return nil
}

func (p picture) take(command *exec.Cmd) (drawn string, err error) {
	t, err := terminal.Start(command, p.width, p.height)
	if err != nil {
		return "", err
	}
	defer t.Close()
	for _, s := range p.steps {
		if err := errors.Join(t.Type(s.keys), t.Await(s.shows)); err != nil {
			return "", err
		}
	}
	// The text may have come before the rest of its frame.
	time.Sleep(300 * time.Millisecond)
	t.Look(func(screen *vt.Emulator) { drawn = svg(screen) })
	return drawn, nil
}
