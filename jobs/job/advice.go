package job

import (
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/sources"
)

// Advice says how to give a reading setting a value for one source or table, and for no other.
func (j *Job) Advice(source, setting, value string) string {
	flag := fmt.Sprintf("--%s %s=%s", setting, source, value)
	field := fmt.Sprintf("%s: %s under %s in the job", fieldName(sources.SettingNamed(setting)), value, source)
	switch {
	case !slices.Contains(j.SourceNames(), source):
		return field // flags do not reach a table
	case j.Path != "":
		return flag + ", or " + field
	case len(j.Sources) == 1:
		return fmt.Sprintf("--%s=%s", setting, value)
	}
	return flag
}
