package sources

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/delimited"
	"github.com/tieout-dev/tieout/sources/fixed"
	"github.com/tieout-dev/tieout/sources/input"
)

// Setting is one of the Options, as text. Each is both a flag and a field of a
// source in a job, where its hyphens are underscores.
type Setting struct {
	Name string
	// Help has the name of the value in backquotes. A switch has no value.
	Help   string
	Switch bool
	// Values are those that it can have, if they are few.
	Values []string
	// Many is set when each use adds a value, and a job gives a list.
	Many bool
	// Clear, if set, removes its values, so that those of flags take the place of a job's.
	Clear func(o *Options)
	// Narrows is set if it can keep rows or values from being compared.
	Narrows bool
	// Selects is set if it picks one table among those of a file or a database.
	Selects bool
	// For are the kinds of source that it has an effect on, unless that is all.
	For Kinds
	Set func(o *Options, value string) error
	// Get returns nothing if the option is not set.
	Get func(o *Options) []string
}

// Settings lists every setting.
var Settings = []Setting{
	{
		Name: "separator",
		Help: "the `TEXT` between fields, such as ; or ~|~, or tab (default: found)",
		For:  Kinds{"csv"},
		Set:  setSeparator,
		Get:  func(o *Options) []string { return given(separatorName(o.Separator)) },
	},
	dialectSetting("quotes", "quotes enclose fields; =false says that they are plain text (default: found)",
		func(o *Options) *delimited.Choice { return &o.Quotes }),
	dialectSetting("escapes", `backslashes escape, as in \t and \N; =false says that they do not (default: found)`,
		func(o *Options) *delimited.Choice { return &o.Escapes }),
	dialectSetting("row-names", "each row starts with a name that the header skips, as from R (default: found)",
		func(o *Options) *delimited.Choice { return &o.RowNames }),
	selecting(bookKinds, namesSetting("sheet",
		"the `NAMES` or globs of a workbook's sheets (default: all, or against one table the first visible)",
		func(o *Options) (*string, *[]string) { return &o.Sheet, &o.MoreSheets })),
	{
		Name: "encoding",
		Help: "the `NAME` of the text's encoding, such as windows-1252 (default: UTF-8)",
		For:  textKinds,
		Set: func(o *Options, value string) error {
			o.Encoding = value
			_, err := input.Encoding(value)
			return err
		},
		Get: func(o *Options) []string { return given(o.Encoding) },
	},
	onlyFor(gridKinds, switchSetting("no-header", "the first row is data; columns are A, B, C...",
		func(o *Options) *bool { return &o.Layout.NoHeader })),
	narrowing(gridKinds, countSetting("header-row", "the header is on line or row `N` (default: found)",
		func(o *Options) *int { return &o.Layout.HeaderRow })),
	narrowing(sheetKinds.With("csv"), countSetting("header-rows", "the header is `N` rows high (default: found)",
		func(o *Options) *int { return &o.Layout.HeaderRows })),
	selecting(sheetKinds, rangeSetting()),
	narrowing(gridKinds, countSetting("skip-footer", "leave out the last `N` filled rows, such as totals",
		func(o *Options) *int { return &o.Layout.SkipFooter })),
	{
		Name:   "date-order",
		Help:   "the `ORDER` of dates such as 02/04/2024: dmy or mdy (default: inferred)",
		Values: dateOrders[1:],
		Set: func(o *Options, value string) error {
			at := slices.Index(dateOrders, strings.ToLower(value))
			if at <= 0 {
				return fmt.Errorf("%s is not an order of day and month; give dmy or mdy", words.Quote(value))
			}
			o.Spelling.Dates = table.DateOrder(at)
			return nil
		},
		Get: func(o *Options) []string { return given(dateOrders[o.Spelling.Dates]) },
	},
	{
		Name:   "decimal-comma",
		Help:   "1,234 has decimals; =false says that it has thousands (default: inferred)",
		Switch: true,
		Set: func(o *Options, value string) error {
			comma, err := words.ParseBool(value)
			o.Spelling.Decimal = table.DecimalPoint
			if comma {
				o.Spelling.Decimal = table.DecimalComma
			}
			return err
		},
		Get: func(o *Options) []string { return given(decimalCommas[o.Spelling.Decimal]) },
	},
	{
		Name: "negative",
		Help: "the `SIDE` that is negative in amounts such as 18.40 DR: DR or CR",
		Set:  setNegative,
		Get:  func(o *Options) []string { return given(o.Spelling.Negative.String()) },
	},
	{
		Name:    "nulls",
		Help:    "a `TEXT` that stands for an empty cell, such as NULL (repeatable)",
		Many:    true,
		Narrows: true,
		Set: func(o *Options, value string) error {
			o.Nulls = append(slices.Clip(o.Nulls), value)
			return nil
		},
		Get: func(o *Options) []string { return o.Nulls },
	},
	{
		Name:    "timezone",
		Help:    "the `ZONE` of timestamps that have no offset, such as Europe/Berlin or +01:00",
		Narrows: true,
		Set: func(o *Options, value string) (err error) {
			o.Zone, err = table.ParseZone(value)
			return err
		},
		Get: func(o *Options) []string { return given(string(o.Zone)) },
	},
	selecting(nestedKinds, textSetting("records", "the `PATH` of the repeating record in XML or JSON (default: found)",
		func(o *Options) *string { return &o.Records })),
	selecting(Kinds{zipKind}, textSetting("member", "the `NAME` or glob of the files to read from a zip",
		func(o *Options) *string { return &o.Member })),
	{
		Name:    "layout",
		Help:    "a `FIELD` of fixed-width text, such as amount:13-24 (repeatable)",
		For:     Kinds{"fixed"},
		Many:    true,
		Narrows: true,
		Set: func(o *Options, value string) error {
			field, err := fixed.ParseField(value, o.Fields)
			o.Fields = append(slices.Clip(o.Fields), field)
			return err
		},
		Get: func(o *Options) (fields []string) {
			for _, field := range o.Fields {
				fields = append(fields, field.String())
			}
			return fields
		},
	},
	selecting(Kinds{DatabaseKind}, namesSetting("table",
		"the `NAMES` or globs of the tables of a database or a folder (default: all)",
		func(o *Options) (*string, *[]string) { return &o.Table, &o.MoreTables })),
	selecting(Kinds{DatabaseKind}, textSetting("query", "the `SQL` to read from a database",
		func(o *Options) *string { return &o.Query })),
	{
		Name: "timeout",
		Help: "give up on a query after this `TIME`, such as 90s or 5m",
		For:  Kinds{DatabaseKind},
		Set: func(o *Options, value string) (err error) {
			o.Timeout, err = time.ParseDuration(value)
			if err != nil || o.Timeout <= 0 {
				return fmt.Errorf("%s is not a length of time; give one such as 90s or 5m", words.Quote(value))
			}
			return nil
		},
		Get: func(o *Options) []string {
			if o.Timeout == 0 {
				return nil
			}
			return given(o.Timeout.String())
		},
	},
	{
		Name:   "input-format",
		Help:   "the source's `FORMAT`, if its name and its start mislead: " + strings.Join(FormatNames(), ", "),
		Values: FormatNames(),
		Set: func(o *Options, value string) error {
			o.Format = strings.ToLower(value)
			if !slices.Contains(FormatNames(), o.Format) {
				return fmt.Errorf("unknown format %s; %s", words.Quote(value), words.Suggest(value, FormatNames()))
			}
			return nil
		},
		Get: func(o *Options) []string { return given(o.Format) },
	},
}

var (
	dateOrders    = []string{table.DayFirst: "dmy", table.MonthFirst: "mdy"}
	decimalCommas = []string{table.DecimalPoint: "false", table.DecimalComma: "true"}
)

// SettingNamed returns the setting with a name, which must be one of theirs.
func SettingNamed(name string) Setting {
	return Settings[slices.IndexFunc(Settings, func(s Setting) bool { return s.Name == name })]
}

func onlyFor(kinds Kinds, s Setting) Setting {
	s.For = kinds
	return s
}

func narrowing(kinds Kinds, s Setting) Setting {
	s.Narrows = true
	return onlyFor(kinds, s)
}

func selecting(kinds Kinds, s Setting) Setting {
	s.Selects = true
	return narrowing(kinds, s)
}

func given(value string) []string {
	if value == "" {
		return nil
	}
	return []string{value}
}

func setSeparator(o *Options, value string) error {
	switch strings.ToLower(value) {
	case "tab", `\t`:
		value = "\t"
	case "space":
		value = " "
	}
	const longest = 8
	n := utf8.RuneCountInString(value)
	// A word is more likely the name of a sign, such as comma, or of a source.
	first, _ := utf8.DecodeRuneInString(value)
	isWord := n > 1 && unicode.IsLetter(first)
	if n == 0 || n > longest || isWord || strings.ContainsAny(value, "\"\r\n") {
		return fmt.Errorf("%s cannot separate fields; give one character, a few such as ~|~, or tab", words.Quote(value))
	}
	o.Separator = value
	return nil
}

func separatorName(separator string) string {
	if separator == "\t" {
		return "tab"
	}
	return separator
}

// dialectSetting is a switch for delimited text that is found from the file unless it is given.
func dialectSetting(name, help string, field func(*Options) *delimited.Choice) Setting {
	return Setting{
		Name:   name,
		Help:   help,
		Switch: true,
		For:    Kinds{"csv"},
		Set: func(o *Options, value string) error {
			yes, err := words.ParseBool(value)
			*field(o) = delimited.No
			if yes {
				*field(o) = delimited.Yes
			}
			return err
		},
		Get: func(o *Options) []string {
			return given([]string{delimited.Yes: "true", delimited.No: "false"}[*field(o)])
		},
	}
}

func setNegative(o *Options, value string) error {
	for _, side := range []table.Side{table.Debit, table.Credit} {
		if strings.EqualFold(value, side.String()) {
			o.Spelling.Negative = side
			return nil
		}
	}
	return fmt.Errorf("%s is not a side of an account; give DR or CR", words.Quote(value))
}

func textSetting(name, help string, field func(*Options) *string) Setting {
	return Setting{
		Name: name,
		Help: help,
		Set: func(o *Options, value string) error {
			*field(o) = value
			return nil
		},
		Get: func(o *Options) []string { return given(*field(o)) },
	}
}

// namesSetting picks tables by one name or by several.
func namesSetting(name, help string, fields func(*Options) (first *string, more *[]string)) Setting {
	get := func(o *Options) []string {
		first, more := fields(o)
		return append(given(*first), *more...)
	}
	return Setting{
		Name: name,
		Help: help,
		Many: true,
		Set: func(o *Options, value string) error {
			switch first, more := fields(o); {
			case *first == "":
				*first = value
			case value != "" && !slices.Contains(get(o), value):
				*more = append(slices.Clip(*more), value)
			}
			return nil
		},
		Get: get,
		Clear: func(o *Options) {
			first, more := fields(o)
			*first, *more = "", nil
		},
	}
}

func switchSetting(name, help string, field func(*Options) *bool) Setting {
	return Setting{
		Name:   name,
		Help:   help,
		Switch: true,
		Set: func(o *Options, value string) (err error) {
			*field(o), err = words.ParseBool(value)
			return err
		},
		Get: func(o *Options) []string {
			if *field(o) {
				return given("true")
			}
			return nil
		},
	}
}

func countSetting(name, help string, field func(*Options) *int) Setting {
	const most = 100_000
	return Setting{
		Name: name,
		Help: help,
		Set: func(o *Options, value string) error {
			n, err := strconv.Atoi(value)
			if err != nil || n < 0 || n > most {
				return fmt.Errorf("%s is not a number of rows from 0 to %s", words.Quote(value), words.Number(most))
			}
			*field(o) = n
			return nil
		},
		Get: func(o *Options) []string {
			if *field(o) == 0 {
				return nil
			}
			return given(strconv.Itoa(*field(o)))
		},
	}
}
