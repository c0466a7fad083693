package formula

import (
	"fmt"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// layoutPart is a piece of a layout as it is typed, and as Go writes it.
type layoutPart struct{ typed, exact, loose string }

// layoutParts has each part before any that it starts with.
var layoutParts = []layoutPart{
	{"yyyy", "2006", "2006"}, {"yy", "06", "06"},
	{"mmmm", "January", "January"}, {"mmm", "Jan", "Jan"}, {"mm", "01", "1"}, {"m", "1", "1"},
	{"dd", "02", "2"}, {"d", "2", "2"},
	{"hh:mm", "15:04", "15:04"}, {"hhmm", "1504", "1504"}, {"ss", "05", "05"}, {"t", "T", "T"},
}

// nextLayoutPart returns the part that text starts with. A mark stands for itself.
func nextLayoutPart(text string) (layoutPart, bool) {
	for _, part := range layoutParts {
		if strings.HasPrefix(text, part.typed) {
			return part, true
		}
	}
	c, mark := text[0], text[:1]
	alphanumeric := 'a' <= c && c <= 'z' || '0' <= c && c <= '9'
	// This would become _2, which to Go is a day padded with a space.
	paddedDay := strings.HasPrefix(text, "_d") && !strings.HasPrefix(text, "_dd")
	return layoutPart{mark, mark, mark}, !alphanumeric && !paddedDay
}

// goLayouts turns a layout such as dd/mm/yyyy into Go's, exactly and also with
// leading zeros optional. As in a spreadsheet, mm after hh is minutes.
func goLayouts(layout string) (exact, loose string, err error) {
	for rest := strings.ToLower(layout); rest != ""; {
		part, ok := nextLayoutPart(rest)
		if !ok {
			const remedy = "use yyyy, yy, mmmm, mmm, mm, m, dd, d, hh:mm and ss"
			return "", "", fmt.Errorf("layout %s has an unknown part at %s; %s", words.Quote(layout), words.Quote(rest), remedy)
		}
		exact += part.exact
		loose += part.loose
		rest = rest[len(part.typed):]
	}
	// Without marks between the parts, only their widths divide them.
	if !strings.ContainsAny(layout, "/-. ") {
		loose = exact
	}
	return exact, loose, nil
}

func buildDate(c *compiler, f *function, args []*node) (*node, error) {
	layout := "yyyymmdd"
	if len(args) > 1 {
		layout = string(c.constants.written(args[1].constant))
	}
	if !strings.Contains(strings.ToLower(layout), "yy") {
		return nil, fmt.Errorf(`layout %s has no year; write one such as "dd/mm/yyyy"`, words.Quote(layout))
	}
	exact, loose, err := goLayouts(layout)
	return c.applyWith(f, args, func(e *Evaluator, out *value, args []*value) *value {
		given := args[0]
		switch {
		case given.kind == table.Empty:
			return &blank
		case given.kind == table.Date && len(args) == 1:
			return e.setDate(out, dateOf(given), nil)
		case given.kind == table.Date && given.cell.Type == table.TypeDate:
			return given
		}
		text := strings.TrimSpace(string(e.written(given)))
		moment, err := time.Parse(exact, text)
		if err != nil {
			moment, err = time.Parse(loose, text)
		}
		switch {
		case err == nil && moment.Equal(words.Day(moment)):
			return e.setDate(out, moment, nil)
		case err == nil:
			return e.setDate(out, moment, moment.AppendFormat(nil, "T15:04:05.999999999"))
		case len(args) == 1:
			return e.failf(`%s is not a date such as 2027-01-31; give its layout, as in date(text, "dd/mm/yyyy")`,
				e.quote(given))
		}
		return e.failf("%s is not a date with the layout %s", e.quote(given), words.Quote(layout))
	}), err
}

func buildFormatDate(c *compiler, f *function, args []*node) (*node, error) {
	layout, _, err := goLayouts(string(c.constants.written(args[1].constant)))
	return c.applyWith(f, args, func(e *Evaluator, out *value, args []*value) *value {
		start := len(e.buf)
		e.buf = momentOf(args[0]).AppendFormat(e.buf, layout)
		return e.setText(out, e.buf[start:])
	}), err
}
