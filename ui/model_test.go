package ui

import (
	"os"
	"regexp"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/ui/theme"
)

func TestKeysTypedAhead(t *testing.T) {
	for _, c := range []struct {
		why         string
		keys, saved []string
	}{
		{
			"each tag lands on the next difference",
			[]string{"ta\rtb\r"},
			[]string{"1 amount|pinned|KNOWN|a", "1 status|pinned|KNOWN|b"},
		},
		{"a tag waits for the search before it", []string{"/chen\rtq\r"}, []string{"3 client|pinned|KNOWN|q"}},
		{"and for the filter", []string{"fstatus\rta\r"}, []string{"1 status|pinned|KNOWN|a"}},
		{"undo comes in its turn", []string{"ta\rtb\rutc\r"}, []string{"1 amount|pinned|KNOWN|a", "1 status|pinned|KNOWN|c"}},
		{
			"what a pattern covers is skipped",
			[]string{"ta\t\t", "left", "\rjtb\r"},
			[]string{"* amount|pattern|KNOWN|a", "3 client|pinned|KNOWN|b"},
		},
		{
			"another screen sees the edits before it",
			[]string{"ta\rtb\r", "Suppressions", "gd"},
			[]string{"1 status|pinned|KNOWN|b"},
		},
	} {
		t.Run(c.why, func(t *testing.T) {
			d := begin(t, "id", legacy, replica).burst(c.keys...).burst("q").settle().saved(c.saved...)
			if !d.exited {
				t.Error("q was lost")
			}
		})
	}
}

func TestListMovesOnWhileSaving(t *testing.T) {
	d := open(t, "id", legacy, replica).burst("ta\rtb\r").shows("› • 2 amount", "1 of 3", "Saving")
	d.burst("ctrl+c").settle().saved("1 amount|pinned|KNOWN|a", "1 status|pinned|KNOWN|b")
}

func TestPastedReasonStaysText(t *testing.T) {
	d := open(t, "id", legacy, replica).press("t")
	d.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("see\nquery"), Paste: true})
	d.press("enter").saved("1 amount|pinned|KNOWN|see query")
}

func TestFailedSaveLosesNothing(t *testing.T) {
	d := open(t, "id", legacy, replica).press("ta", "enter")
	list := d.review.Job.ListPath()
	good, err := os.ReadFile(list)
	if err != nil {
		t.Fatal(err)
	}
	write(t, list, "suppressions: [\n")
	d.burst("ta long reason\rq").settle().shows("the tag was not saved", "› • 1 status", "4 open")
	if d.exited {
		t.Fatal("it quit without the analyst seeing that the tag was lost")
	}
	d.press("Suppressions", "c", "other", "enter").shows("the change was not saved", "Reason other")
	write(t, list, string(good))
	d.press("enter", "1", "t", "enter").
		saved("1 amount|pinned|KNOWN|other", "1 status|pinned|KNOWN|a long reason").
		hides("not saved")
}

func TestLoading(t *testing.T) {
	d := begin(t, "id", legacy, replica).burst("esc").settle()
	if !d.exited || d.review != nil || d.fatal != nil {
		t.Errorf("cancelling must leave with nothing: exited %v, error %v", d.exited, d.fatal)
	}
	d = open(t, "nope", legacy, replica)
	if !d.exited || d.fatal == nil {
		t.Errorf("a failed first load must leave with its error: exited %v", d.exited)
	}
	d = open(t, "id", legacy, replica).press("j")
	write(t, "b.csv", "")
	d.press("r").
		shows("not reloaded: b.csv", "› • 1 status").
		press("esc").
		hides("not reloaded").
		press("n").
		shows("not reloaded")
}

func TestExport(t *testing.T) {
	d := open(t, "id", legacy, replica).press("e").shows("a-vs-b-2027-03-01.xlsx")
	d.press("out.pages", "enter").shows("out.pages").press("esc")
	d.press("/chen", "enter", "e", "out.csv", "tab", "right").
		shows("1 of 5 differences").
		press("enter").
		shows("Exported out.csv")
	lines := func() int {
		text, err := os.ReadFile("out.csv")
		if err != nil {
			t.Fatal(err)
		}
		return strings.Count(string(text), "\n")
	}
	d.press("e", "out.csv", "enter").shows("Replace the file?").press("n").shows("File out.csv")
	if lines() != 2 {
		t.Errorf("the filtered export has %d lines, want a header and one difference", lines())
	}
	d.press("enter").burst("yq").settle()
	if !d.exited || lines() != 6 {
		t.Errorf("quitting must wait for the export: exited %v, %d lines", d.exited, lines())
	}
}

func TestPaletteAndHelp(t *testing.T) {
	d := open(t, "id", legacy, replica).press(":", "supp", "enter").shows("No suppressions yet")
	d.press("?").shows("Prune the unused").press("G").shows("∅ empty").press("esc").hides("∅ empty")
}

func TestNoColour(t *testing.T) {
	d := open(t, "id", legacy, replica)
	d.theme = theme.New(termenv.Ascii)
	d.press("j")
	if colours := regexp.MustCompile(`\x1b\[([\d;]*;)?([349]\d|10\d)[;m]`).FindString(d.View()); colours != "" {
		t.Errorf("the frame has the colour %q", colours)
	}
	if !strings.Contains(d.View(), "\x1b[7m") {
		t.Error("the selection needs reverse video")
	}
}

var styling = regexp.MustCompile(`\x1b\[[\d;]*m`)

// Whatever is pressed at whatever size, the frame fits the window, and no control character from the data is in it.
func TestEveryFrameIsSafe(t *testing.T) {
	const header = "id,名前,\"no\x1b[2Jte\",n\n"
	files := []string{
		header + "東1,株式会社みずほ,\"a\x1b]0;x\x07\nb\",1\n2,e\u0301👩‍👩‍👧,\u202eabc\u009b,2\n2,x,y,3\n",
		header + "東1,株式会社みづほ," + strings.Repeat("長い ", 90) + ",1.5\n2,e,\tz,2\n",
		"id,名前\n東1,ｘ\n3,\n",
	}
	t.Run("files", func(t *testing.T) {
		checkFrames(t, open(t, "id", append(files, files[0], files[0])...).press("jtwhy", "enter"))
	})
	t.Run("a job with rules and a past", func(t *testing.T) {
		const text = "key: [id]\ngolden: {prefer: [b]}\nsources:\n" +
			"  a: {path: a.csv, rules: [{when: n == 3, reject: \"no\\e\"}]}\n  b: b.csv\n  c: c.csv\n"
		inFolder(t, "j.tieout.yaml", text, "a.csv", files[0], "c.csv", files[2])
		record(t, files[0], files[1])
		checkFrames(t, drive(t, jobRequest(t, today)).settle())
	})
}

func TestFramesOfManyTablesFit(t *testing.T) {
	const odd = "名前\u202e\u009b2J of a table that goes on for much longer than any column is wide.csv"
	more := append(flags(), "old/a gone.csv", "k\n1\n", "old/torn.csv", "id\n1\n", "new/torn.csv", "id\n\"2\n",
		"old/"+odd, legacy, "new/"+odd, replica, "old/unused.csv", "id\n", "new/unused.csv", "id\n")
	checkFrames(t, openFolders(t, more...))
}

func checkFrames(t *testing.T, d *driver) {
	base := d.set
	keys := append(strings.Split("jkhlgG vactfsw+ipnye?:123456d=NTHbxmKC[]", ""), "enter", "enter", "esc", "esc", "tab",
		"right", "pgdown")
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.SampledFrom([]int{1, 9, 50, 51, 80, 131, 200}).Draw(t, "width")
		height := rapid.SampledFrom([]int{1, 16, 17, 24, 50}).Draw(t, "height")
		d := drive(d.TB, base.Request)
		d.loading, d.pending = nil, nil
		d.show(base)
		d.resize(width, height)
		for _, key := range rapid.SliceOfN(rapid.SampledFrom(keys), 6, 12).Draw(t, "keys") {
			lines := strings.Split(styling.ReplaceAllString(d.burst(key).View(), ""), "\n")
			if len(lines) != height {
				t.Fatalf("%d lines in a window of %d", len(lines), height)
			}
			for _, line := range lines {
				if ansi.StringWidth(line) > width || strings.ContainsAny(line, "\x1b\a\t\r\u009b\u202e") {
					t.Fatalf("in a window of %d: %q", width, line)
				}
				if strings.HasPrefix(line, "│") && ansi.StringWidth(line) != width {
					t.Fatalf("a pane is out of line: %q", line)
				}
			}
			if len(d.tasks) == 0 { // edits are left unsaved, so that every run starts from the same list
				d.settle()
			}
		}
	})
}
