package ui

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// driver plays the terminal and Bubble Tea's loop. Commands run only when it says so.
type driver struct {
	testing.TB
	*model
	pending   []tea.Cmd
	clipboard strings.Builder
	exited    bool
}

var today = time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)

const (
	legacy = `id,client,amount,status
1,Araújo S.A.,1250.00,PENDING
2,Baker Ltd,80.00,PAID
3,Chen & Co,15.50,PAID
4,Dias,7.00,PAID
`
	replica = `id,client,amount,status
1,Araújo S.A.,1250.01,BILLED
2,Baker Ltd,800.00,PAID
3,Chen and Co,15.50,PAID
`
)

func write(tb testing.TB, path, text string) {
	tb.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		tb.Fatal(err)
	}
}

// begin starts the workbench at 80x24 on files a.csv, b.csv and so on, without letting it load.
func begin(tb testing.TB, key string, files ...string) *driver {
	tb.Helper()
	tb.Chdir(tb.TempDir())
	var arguments []job.Argument
	for i, text := range files {
		path := string(rune('a'+i)) + ".csv"
		write(tb, path, text)
		arguments = append(arguments, job.Argument{Path: path})
	}
	j, err := job.FromFiles(arguments)
	if err != nil {
		tb.Fatal(err)
	}
	j.Compare.Key = strings.Fields(key)
	return drive(tb, reconcile.Request{Job: j, AsOf: today})
}

func newSession() *review.Session { return &review.Session{Author: "ana", Today: today} }

func drive(tb testing.TB, request reconcile.Request) *driver {
	d := &driver{TB: tb}
	d.model = newModel(tb.Context(), newSession(), request, theme.New(termenv.ANSI256), &d.clipboard)
	d.pending = append(d.pending, d.Init())
	d.resize(80, 24)
	return d
}

func open(tb testing.TB, key string, files ...string) *driver {
	tb.Helper()
	return begin(tb, key, files...).settle()
}

func (d *driver) send(msg tea.Msg) {
	if _, command := d.Update(msg); command != nil {
		d.pending = append(d.pending, command)
	}
}

func (d *driver) resize(width, height int) *driver {
	d.send(tea.WindowSizeMsg{Width: width, Height: height})
	return d
}

// step runs the oldest command.
func (d *driver) step() {
	command := d.pending[0]
	d.pending = d.pending[1:]
	switch msg := command().(type) {
	case tea.BatchMsg:
		d.pending = append(d.pending, msg...)
	case tea.QuitMsg:
		d.exited = true
	default:
		d.send(msg)
	}
}

func (d *driver) settle() *driver {
	for len(d.pending) > 0 && !d.exited {
		d.step()
	}
	return d
}

var namedKeys = map[string]tea.KeyType{
	"enter":     tea.KeyEnter,
	"esc":       tea.KeyEsc,
	"tab":       tea.KeyTab,
	"up":        tea.KeyUp,
	"down":      tea.KeyDown,
	"left":      tea.KeyLeft,
	"right":     tea.KeyRight,
	"pgdown":    tea.KeyPgDown,
	"backspace": tea.KeyBackspace,
	"ctrl+c":    tea.KeyCtrlC,
	"ctrl+u":    tea.KeyCtrlU,
}

// burst sends keys faster than any command can finish. Each argument is the name
// of a key, the title of a screen for its number, or text that arrives in one piece.
func (d *driver) burst(keys ...string) *driver {
	for _, key := range keys {
		if at := slices.IndexFunc(d.screens, func(s screen.Screen) bool { return s.Title() == key }); at >= 0 {
			key = strconv.Itoa(at + 1)
		}
		if kind, named := namedKeys[key]; named {
			d.send(tea.KeyMsg{Type: kind})
		} else {
			d.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(key)})
		}
	}
	return d
}

// press sends keys, and lets the work of each finish.
func (d *driver) press(keys ...string) *driver {
	for _, key := range keys {
		d.burst(key).settle()
	}
	return d
}

// text is the frame without its styles, and with runs of spaces as one.
func (d *driver) text() string {
	lines := strings.Split(ansi.Strip(d.View()), "\n")
	for i, line := range lines {
		lines[i] = strings.Join(strings.Fields(line), " ")
	}
	return strings.Join(lines, "\n")
}

func (d *driver) shows(texts ...string) *driver { d.Helper(); return d.check(true, texts) }
func (d *driver) hides(texts ...string) *driver { d.Helper(); return d.check(false, texts) }

func (d *driver) check(want bool, texts []string) *driver {
	d.Helper()
	for _, text := range texts {
		if strings.Contains(d.text(), text) != want {
			d.Fatalf("%q on the screen: want %v\n%s", text, want, ansi.Strip(d.View()))
		}
	}
	return d
}

// saved checks the list on disk: for each entry, what it covers, its scope, verdict and reason.
func (d *driver) saved(want ...string) *driver {
	d.Helper()
	entries, err := suppress.List.Load(d.review.Job.ListPath())
	if err != nil {
		d.Fatal(err)
	}
	var got []string
	for _, e := range entries {
		got = append(got, strings.Join([]string{e.Describe(), e.Scope.String(), e.Verdict, e.Reason}, "|"))
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		d.Fatalf("the list has %q, want %q\n%s", got, want, ansi.Strip(d.View()))
	}
	return d
}

// inFolder makes a new folder with some files the current one. Names and texts take turns.
func inFolder(tb testing.TB, files ...string) {
	tb.Helper()
	tb.Chdir(tb.TempDir())
	for file := range slices.Chunk(files, 2) {
		if err := os.MkdirAll(filepath.Dir(file[0]), 0o777); err != nil {
			tb.Fatal(err)
		}
		write(tb, file[0], file[1])
	}
}

// jobRequest asks for the job j of the current folder.
func jobRequest(tb testing.TB, asOf time.Time) reconcile.Request {
	tb.Helper()
	j, err := job.Load("j.tieout.yaml")
	if err != nil {
		tb.Fatal(err)
	}
	return reconcile.Request{Job: j, AsOf: asOf, Totals: true}
}

// openJob starts the workbench on a job and its files.
func openJob(tb testing.TB, text string, files ...string) *driver {
	tb.Helper()
	inFolder(tb, append(files, "j.tieout.yaml", text)...)
	return drive(tb, jobRequest(tb, today)).settle()
}

// file returns the text of a file, which is empty if there is none.
func file(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

// wrote checks that a file has some texts.
func (d *driver) wrote(path string, texts ...string) *driver {
	d.Helper()
	for _, text := range texts {
		if !strings.Contains(file(path), text) {
			d.Fatalf("%s lacks %q:\n%s\n%s", path, text, file(path), ansi.Strip(d.View()))
		}
	}
	return d
}
