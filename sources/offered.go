package sources

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/input"
)

// Offered reports whether a setting is worth asking about, for a source of some kinds.
// Until they are known, which a fault in reading may prevent, any setting of a file is.
func (s Setting) Offered(o *Options, kinds Kinds) bool {
	isDatabase := slices.Contains(kinds, DatabaseKind)
	switch {
	case s.Get(o) != nil:
		return true
	case s.Name == "input-format":
		return !isDatabase
	case s.Name == "layout": // Without one, fixed-width text is read as delimited.
		return kinds == nil || slices.Contains(kinds, "csv")
	case kinds == nil:
		return !slices.Equal(s.For, Kinds{DatabaseKind})
	}
	return s.Applies(o, kinds)
}

// Choices returns the values that a setting can have, if they are few.
func (s Setting) Choices() []string {
	if s.Switch {
		return []string{"true", "false"}
	}
	return s.Values
}

// SettingIn returns the first setting that an error gives as its remedy, or "".
func SettingIn(err error) string {
	for word := range strings.FieldsFuncSeq(err.Error(), func(r rune) bool { return r != '-' && (r < 'a' || r > 'z') }) {
		name, isFlag := strings.CutPrefix(word, "--")
		if isFlag && slices.ContainsFunc(Settings, func(s Setting) bool { return s.Name == name }) {
			return name
		}
	}
	return ""
}

// Replaced returns the options with some settings, by name, given other values. One with none is left out.
func (o Options) Replaced(values map[string][]string) (Options, error) {
	var next Options
	for _, setting := range Settings {
		own, replaced := values[setting.Name]
		if !replaced {
			own = setting.Get(&o)
		}
		for _, value := range own {
			if err := setting.Set(&next, value); err != nil {
				return next, fmt.Errorf("%s: %w", setting.Name, err)
			}
		}
	}
	return next, nil
}

// FoundIn returns, by the name of a setting, the value that a part of a source shows it to have.
func FoundIn(part *table.Part, kinds Kinds) map[string]string {
	return map[string]string{
		"separator":    separatorName(part.Separator),
		"sheet":        part.Origin.Sheet,
		"input-format": kinds.String(),
	}
}

// FirstLines returns those of a file's start, for someone who has to choose its settings. Only text has any.
func FirstLines(path string) []string {
	head := headOf(path, headSize)
	if hasControls([]byte(head[:min(16, len(head))])) {
		return nil
	}
	head = strings.ToValidUTF8(strings.TrimPrefix(head, input.BOM), "\ufffd")
	return strings.Split(strings.ReplaceAll(head, "\r\n", "\n"), "\n")
}
