// Package start lets a newcomer say what to compare without any flag: it offers
// jobs, files and the examples, and asks what the files leave open.
package start

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/demo"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/picker"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// Choice is what the analyst wants to open: one job, two or more files or folders, or an example.
type Choice struct {
	Paths []string
	// Sheets go with the paths of files, and are empty where there was no choice.
	Sheets  []string
	Example string
}

// Apply gives the request that was made of the choice's paths the chosen sheets.
func (c Choice) Apply(request reconcile.Request) reconcile.Request {
	j, err := request.Effective()
	if err != nil {
		return request // opening it says what is wrong
	}
	for i, sheet := range c.Sheets {
		if source := &j.Sources[i]; sheet != "" && sheet != source.Options.Sheet {
			request = request.Answered(job.Setting{Name: "sheet", Source: source.Name, Value: sheet})
		}
	}
	return request
}

// Chooser is the start screen.
type Chooser struct {
	host   screen.Host
	open   func(Choice)
	folder string
	found  []entry
	picked Choice
}

// New returns the start screen for the current folder. open is given the choice.
func New(host screen.Host, open func(Choice)) *Chooser {
	return &Chooser{host: host, open: open, folder: "."}
}

// Show opens the start screen, with no file picked.
func (c *Chooser) Show() {
	c.picked = Choice{}
	c.enter(c.folder)
}

func (c *Chooser) enter(folder string) {
	c.host.Await("Looking in "+folder, func(ctx context.Context, _ *table.Progress) (func(), error) {
		found := list(ctx, folder)
		return func() {
			c.folder, c.found = folder, found
			c.Offer()
		}, nil
	})
}

// Offer opens the start screen as it last was.
func (c *Chooser) Offer() {
	var items []picker.Item
	if len(c.picked.Paths) > 1 {
		items = append(items, picker.Item{
			Group:  "ready",
			Label:  "Compare " + c.pickedNames(),
			Note:   "or pick more",
			Choose: func() { c.open(c.picked) },
		})
	}
	whole, likely := c.wholeFolder()
	if likely {
		items = append(items, whole...)
	}
	for _, e := range c.found {
		// A workbook stays on offer for its other sheets.
		at := slices.Index(c.picked.Paths, filepath.Join(c.folder, e.name))
		if (e.kind != jobFile || len(c.picked.Paths) == 0) && (at < 0 || c.picked.Sheets[at] != "") {
			items = append(items, c.item(e))
		}
	}
	if !likely {
		items = append(items, whole...)
	}
	if len(c.picked.Paths) == 0 {
		var examples []picker.Item
		for _, name := range demo.Names() {
			examples = append(examples, picker.Item{
				Group:  "demo",
				Label:  "Try the example " + name,
				Choose: func() { c.open(Choice{Example: name}) },
			})
		}
		// In view however many files there are, but not in the way of the jobs and the first files.
		items = slices.Insert(items, max(0, min(mostBeforeExamples, len(items)-1)), examples...)
	}
	menu := picker.New("What should tie out?", items)
	menu.About = c.about()
	if len(c.picked.Paths) > 0 {
		menu.Cancelled = c.takeBack
	}
	c.host.Open(menu)
}

const mostBeforeExamples = 8

// wholeFolder offers the folder that was gone into as one source, and reports whether that is
// the likeliest choice: it has several tables, and no single file has been picked.
func (c *Chooser) wholeFolder() (items []picker.Item, likely bool) {
	count := 0
	for _, e := range c.found {
		if e.kind == tableFile {
			count++
		}
	}
	name := filepath.Base(c.folder)
	if count == 0 || name == "." || name == ".." || slices.Contains(c.picked.Paths, c.folder) {
		return nil, false
	}
	item := picker.Item{Group: kindNames[folder], Label: "All the tables in " + name, Note: words.Count(count, "file")}
	item.Choose = func() {
		c.picked.Paths = append(c.picked.Paths, c.folder)
		c.picked.Sheets = append(c.picked.Sheets, "")
		c.enter(filepath.Dir(c.folder))
	}
	isFile := func(path string) bool { return kindOf(path) == tableFile }
	return []picker.Item{item}, count > 1 && !slices.ContainsFunc(c.picked.Paths, isFile)
}

func (c *Chooser) pickedNames() string {
	names := make([]string, len(c.picked.Paths))
	for i, path := range c.picked.Paths {
		names[i] = table.Origin{File: filepath.Base(path), Sheet: c.picked.Sheets[i]}.String()
	}
	return words.List(names)
}

func (c *Chooser) about() []draw.Line {
	step := "Pick the first of two or more files or folders to compare, or a job."
	switch len(c.picked.Paths) {
	case 0:
	case 1:
		step = "Now pick what to compare " + c.pickedNames() + " with."
	default:
		step = "Press enter to compare, or pick another."
	}
	folder, _ := filepath.Abs(c.folder) // without it, only the label is missing
	return []draw.Line{draw.Text(theme.Plain, step), draw.Text(theme.Muted, "in ").Add(theme.Muted, folder).Tail(70)}
}

func (c *Chooser) item(e entry) picker.Item {
	path := filepath.Join(c.folder, e.name)
	item := picker.Item{Group: kindNames[e.kind], Label: filepath.ToSlash(e.name)}
	switch e.kind {
	case jobFile:
		item.Label = strings.TrimSuffix(item.Label, job.Suffix)
		item.Choose = func() { c.open(Choice{Paths: []string{path}}) }
	case folder:
		item.Label += "/"
		item.Choose = func() { c.enter(path) }
	default:
		item.On = slices.Contains(c.picked.Paths, path)
		item.Note = humanize.Bytes(uint64(e.size))
		item.Choose = func() { c.pick(path) }
	}
	return item
}

// pick adds a file, after asking for its sheet if it has several.
func (c *Chooser) pick(path string) {
	add := func(sheet string) {
		c.picked.Paths = append(c.picked.Paths, path)
		c.picked.Sheets = append(c.picked.Sheets, sheet)
		c.Offer()
	}
	c.host.Await("Opening "+path, func(ctx context.Context, _ *table.Progress) (func(), error) {
		sheets := filledSheets(ctx, path)
		if len(sheets) < 2 {
			return func() { add("") }, nil
		}
		q := sheetQuestion(path, sheets)
		menu := q.Picker(add)
		menu.Cancelled = c.Offer
		return func() { c.host.Open(menu) }, nil
	})
}

func (c *Chooser) takeBack() {
	last := len(c.picked.Paths) - 1
	c.picked.Paths, c.picked.Sheets = c.picked.Paths[:last], c.picked.Sheets[:last]
	c.Offer()
}
