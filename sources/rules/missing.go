package rules

import (
	"errors"

	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// ifMissing is what becomes of a row whose code or key is not found.
type ifMissing struct {
	action  string // "" rejects
	message string
}

// outcome returns what an op does about a miss, if the action is not to carry on.
func (m ifMissing) outcome(w *worker, step Step, detail func() string) error {
	switch m.action {
	case "blank", "keep":
		return nil
	case "filter":
		return errFiltered
	}
	cause := errors.New(detail())
	if m.message != "" {
		cause = errors.New(m.message + ": " + cause.Error())
	}
	if m.action == "abort" {
		return w.abort(step, cause)
	}
	return cause
}

// fields adds the fields that set it to those of a step.
func (m *ifMissing) fields(others map[string]yamlfile.Reader) map[string]yamlfile.Reader {
	others["if_missing"] = readChoice(&m.action, "reject", "blank", "keep", "filter", "abort")
	others["message"] = yamlfile.String(&m.message)
	return others
}
