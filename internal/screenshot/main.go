//go:build !windows

// Command screenshot makes the pictures of the workbench in docs/images, by
// running the real program on its demo. Run it from the top of the repository:
//
//	go run ./internal/screenshot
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

	"github.com/tieout-dev/tieout/internal/screenshot/terminal"
)

// step is keys to press, and a text that shows that they have had their effect.
type step struct{ keys, shows string }

const width, height = 150, 30

var pictures = map[string][]step{
	"workbench.svg": {{"", "1 of"}, {"jjjjj", "6 of"}},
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
	for name, steps := range pictures {
		demo := exec.Command(program, "demo")
		demo.Env = []string{"TMPDIR=" + scratch}
		picture, err := take(demo, steps)
		if err == nil {
			err = os.WriteFile(filepath.Join("docs", "images", name), []byte(picture), 0o666)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func take(command *exec.Cmd, steps []step) (picture string, err error) {
	t, err := terminal.Start(command, width, height)
	if err != nil {
		return "", err
	}
	defer t.Close()
	for _, s := range steps {
		if err := errors.Join(t.Type(s.keys), t.Await(s.shows)); err != nil {
			return "", err
		}
	}
	// The text may have come before the rest of its frame.
	time.Sleep(300 * time.Millisecond)
	t.Look(func(screen *vt.Emulator) { picture = svg(screen) })
	return picture, nil
}
