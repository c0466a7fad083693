package job

import (
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources"
)

// Advice says how to give a reading setting a value for one source or table, and for no other.
func (j *Job) Advice(source, setting, value string) string {
	flag := fmt.Sprintf("--%s %s=%s", setting, source, value)
	field := fmt.Sprintf("%s: %s under %s in the job", fieldName(sources.SettingNamed(setting)), value, source)
	switch {
	case !slices.Contains(j.SourceNames(), source):
		return field // flags do not reach a table
	case j.Pair != nil:
		return fmt.Sprintf("%s for every table, or in a job's %s: %s: {sources: {%s: {%s: %s}}}", flag, perTableField,
			words.Printable(j.Pair.Name), source, fieldName(sources.SettingNamed(setting)), value)
	case j.Path != "":
		return flag + ", or " + field
	case len(j.Sources) == 1:
		return fmt.Sprintf("--%s=%s", setting, value)
	}
	return flag
}
