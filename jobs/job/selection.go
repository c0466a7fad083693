package job

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources"
)

// otherSelection names a setting by which some overrides pick another table of the
// match's files than its job was made for. It is empty if there is none.
func (m *Match) otherSelection(given []Setting) string {
	under, err := m.Job.With(Overrides{Files: m.Files.Files, Settings: given})
	if err != nil {
		return "" // carrying out the request says what is wrong
	}
	for i, asked := range under.Sources {
		kinds := sources.PossibleKinds(asked.Given[0])
		for _, setting := range sources.Settings {
			if !setting.Selects || !setting.Applies(&asked.Options, kinds) {
				continue
			}
			same := func(own, text string) bool { return selectsSame(setting, own, text) }
			if !slices.EqualFunc(setting.Get(&m.Job.Sources[i].Options), setting.Get(&asked.Options), same) {
				return setting.Name
			}
		}
	}
	return ""
}

// selectsSame reports whether a job's value for a setting is the given text, on some date.
func selectsSame(setting sources.Setting, own, text string) bool {
	if own == text || setting.Name == "sheet" && table.SameName(own, text) {
		return true
	}
	const anyByte = "\x00"
	form, err := expand(own, anyDate(func(layout string) string { return strings.Repeat(anyByte, len(layout)) }))
	fits := func(want, got byte) bool { return want == got || want == anyByte[0] }
	return err == nil && slices.EqualFunc([]byte(form), []byte(text), fits)
}
