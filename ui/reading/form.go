// Package reading changes how sources are read, beside a preview of their first rows.
package reading

import (
	"context"
	"encoding/csv"
	"fmt"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// shownRows is how many rows the preview has, under the header.
const shownRows = 4

// form has a field for each setting of some sources. It shows the values and the rows of the first.
type form struct {
	dialog.Form
	host    screen.Host
	request reconcile.Request
	names   []string
	options sources.Options
	// settings go with the fields.
	settings []sources.Setting
	// alone is set if there is no comparison, whose preview would tell why the source cannot be read.
	alone bool
	// cancel ends the reading for the latest preview.
	cancel context.CancelFunc
}

// open reads the first source, and passes on its form with the cursor on a setting, if one is named.
func open(host screen.Host, request reconcile.Request, names []string, setting string, ready func(*form)) {
	host.Await("Reading "+names[0], func(ctx context.Context, _ *table.Progress) (func(), error) {
		j, err := request.Effective()
		if err != nil {
			return nil, err
		}
		source, err := j.Source(names[0])
		if err != nil {
			return nil, err
		}
		f := &form{host: host, request: request, names: names, options: source.Options, cancel: func() {}}
		f.Title = "How " + words.List(names) + words.Pick(len(names), " is read", " are read")
		f.KeepAbout = true
		f.Changed = func(*dialog.Field) { f.preview() }
		glimpse, err := request.Glimpse(ctx, names[0], nil, shownRows)
		f.show(glimpse, err)
		f.addFields(glimpse, setting)
		return func() { ready(f) }, nil
	})
}

func (f *form) addFields(glimpse feeds.Glimpse, wanted string) {
	for _, setting := range sources.Settings {
		if f.request.Pair != nil && job.PicksTables(setting.Name) {
			continue // It has been picked already.
		}
		if setting.Name != wanted && !setting.Offered(&f.options, glimpse.Kinds) {
			continue
		}
		field := &dialog.Field{
			Label:   setting.Name,
			Hint:    hintOf(setting, glimpse.Found[setting.Name]),
			Options: setting.Choices(),
		}
		if setting.Name == "sheet" {
			for _, sheet := range glimpse.Sheets {
				field.Options = append(field.Options, written(setting, []string{sheet}))
			}
		}
		f.Fields = append(f.Fields, field.With(written(setting, setting.Get(&f.options))))
		f.settings = append(f.settings, setting)
		if setting.Name == wanted {
			f.Focus(field)
		}
	}
}

// helpMarks are the parts of a flag's help that a field has no use for.
var helpMarks = words.Pattern("; =false .*| \\((default|repeatable).*|`[^`]*`")

// hintOf returns what stands in a setting's empty field: the value that was found, or else what it is for.
func hintOf(setting sources.Setting, found string) string {
	if found != "" {
		return found + "  (found)"
	}
	return helpMarks().ReplaceAllStringFunc(setting.Help, func(mark string) string {
		if mark[0] != '`' {
			return ""
		}
		return strings.ToLower(strings.Trim(mark, "`"))
	})
}

// written returns a setting's values as a field shows them. Several are a line of CSV.
func written(setting sources.Setting, values []string) string {
	if !setting.Many {
		return strings.Join(values, "")
	}
	var items []string
	for _, value := range values {
		if value != strings.TrimSpace(value) || value == "" || strings.ContainsAny(value, `,"`) {
			value = `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
		}
		items = append(items, value)
	}
	return strings.Join(items, ", ")
}

func parsed(setting sources.Setting, text string) ([]string, error) {
	switch {
	case text == "":
		return nil, nil
	case !setting.Many:
		return []string{text}, nil
	}
	line := csv.NewReader(strings.NewReader(text))
	line.TrimLeadingSpace = true
	values, err := line.Read()
	if err != nil {
		return nil, fmt.Errorf("%s: put each value that has a comma or a quote in quotes, and close them", setting.Name)
	}
	return values, nil
}

// edited returns the values of the fields that were changed, checked.
func (f *form) edited() (job.Values, error) {
	values := job.Values{}
	for i, field := range f.Fields {
		if !field.Edited() {
			continue
		}
		own, err := parsed(f.settings[i], field.Value())
		if err == nil {
			values[f.settings[i].Name] = own
			_, err = f.options.Replaced(values)
		}
		if err != nil {
			return nil, field.Blame(err)
		}
	}
	return values, nil
}

// preview reads the first rows again, in the background.
func (f *form) preview() {
	f.cancel()
	values, err := f.edited()
	if err != nil {
		return // the rows stay as they were until the value is whole
	}
	ctx, cancel := context.WithCancel(context.Background())
	f.cancel = cancel
	f.host.Go(func() func() {
		glimpse, err := f.request.Glimpse(ctx, f.names[0], values, shownRows)
		return func() {
			if ctx.Err() == nil {
				f.show(glimpse, err)
			}
		}
	})
}

func (f *form) show(glimpse feeds.Glimpse, fault error) {
	f.About = rowLines(glimpse.Rows)
	if f.alone {
		f.Preview = faultLines(fault)
	}
}

func faultLines(fault error) []draw.Line {
	if fault == nil {
		return nil
	}
	return []draw.Line{draw.Text(theme.Warning, "! "+fault.Error())}
}

// rowLines draws numbered rows, always at one height so that the fields keep still.
func rowLines(rows [][]string) []draw.Line {
	const width = dialog.Width - draw.FrameWidth
	var widths grid.Widths
	cells := make([][]draw.Line, len(rows))
	for y, texts := range rows {
		style := theme.Plain
		if texts[0] == "" {
			style = theme.Strong
		}
		cells[y] = []draw.Line{draw.Text(theme.Muted, texts[0])}
		for _, text := range texts[1:min(len(texts), width)] {
			cells[y] = append(cells[y], draw.Text(style, text).Clip(max(width/4, width/(len(texts)-1)-4)))
		}
		widths.Grow(cells[y])
	}
	lines := make([]draw.Line, 1+shownRows)
	for y, row := range cells {
		lines[y] = widths.Row(row).Clip(width)
	}
	return lines
}
