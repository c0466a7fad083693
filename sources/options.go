package sources

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/grid"
	"github.com/tieout-dev/tieout/sources/input"
)

// Options say how to read a source. Whatever is left out is found from the file.
type Options struct {
	Separator string
	Sheet     string
	Encoding  string
	Layout    grid.Options
}

// Setting is one of the Options, as text. Each is both a flag and a field of a
// source in a job, where its hyphens are underscores.
type Setting struct {
	Name string
	// Help has the name of the value in backquotes. A switch has no value.
	Help   string
	Switch bool
	Set    func(o *Options, value string) error
	// Get returns "" if the option is not set.
	Get func(o *Options) string
}

// Settings lists every setting.
var Settings = []Setting{
	{
		Name: "separator", Help: "the `CHAR` between fields, or tab (default: found)",
		Set: setSeparator,
		Get: func(o *Options) string { return strings.ReplaceAll(o.Separator, "\t", "tab") },
	},
	{
		Name: "sheet", Help: "the `NAME` of a workbook's sheet (default: the first visible)",
		Set: func(o *Options, value string) error { o.Sheet = value; return nil },
		Get: func(o *Options) string { return o.Sheet },
	},
	{
		Name: "encoding", Help: "the `NAME` of the text's encoding, such as windows-1252 (default: UTF-8)",
		Set: func(o *Options, value string) error {
			o.Encoding = value
			_, err := input.Encoding(value)
			return err
		},
		Get: func(o *Options) string { return o.Encoding },
	},
	switchSetting("no-header", "the first row is data; columns are A, B, C...", func(o *Options) *bool { return &o.Layout.NoHeader }),
	countSetting("header-row", "the header is on line or row `N` (default: found)", func(o *Options) *int { return &o.Layout.HeaderRow }),
	countSetting("skip-footer", "leave out the last `N` filled rows, such as totals", func(o *Options) *int { return &o.Layout.SkipFooter }),
}

func setSeparator(o *Options, value string) error {
	switch strings.ToLower(value) {
	case "tab", `\t`:
		value = "\t"
	case "space":
		value = " "
	}
	if utf8.RuneCountInString(value) != 1 || strings.ContainsAny(value, "\"\r\n") {
		return fmt.Errorf("%s cannot separate fields; give one character, or tab", words.Quote(value))
	}
	o.Separator = value
	return nil
}

func switchSetting(name, help string, field func(*Options) *bool) Setting {
	return Setting{
		Name: name, Help: help, Switch: true,
		Set: func(o *Options, value string) (err error) {
			*field(o), err = words.ParseBool(value)
			return err
		},
		Get: func(o *Options) string {
			if *field(o) {
				return "true"
			}
			return ""
		},
	}
}

func countSetting(name, help string, field func(*Options) *int) Setting {
	const most = 100_000
	return Setting{
		Name: name, Help: help,
		Set: func(o *Options, value string) error {
			n, err := strconv.Atoi(value)
			if err != nil || n < 0 || n > most {
				return fmt.Errorf("%s is not a number of rows from 0 to %s", words.Quote(value), words.Number(most))
			}
			*field(o) = n
			return nil
		},
		Get: func(o *Options) string {
			if *field(o) == 0 {
				return ""
			}
			return strconv.Itoa(*field(o))
		},
	}
}
