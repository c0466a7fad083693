package review

import (
	"context"
	"errors"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/job"
)

// ProposeReading is Propose for other reading settings, which from then on outrank the command
// line's. They may give the columns other names. If the key is then gone, another is found.
func (r *Review) ProposeReading(
	ctx context.Context,
	names []string,
	values job.Values,
	progress *table.Progress,
) (*Proposal, error) {
	request := r.Request
	request.Overrides.Settings = r.overridesBesides(names, values)
	edit := job.SetReading(names, values)
	p, err := r.propose(ctx, edit, request, progress)
	if !errors.As(err, new(compare.ColumnError)) || len(r.Result.KeyNames()) == 0 {
		return p, err
	}
	request.Overrides.Key = nil
	keyless, err := r.propose(ctx, job.Together(edit, job.SetKey(nil)), request, progress)
	if err != nil {
		return nil, err
	}
	// The job holds the key that was found, so that the ids of its differences last.
	key := keyless.After.Result.KeyNames()
	keyless.Discard()
	return r.propose(ctx, job.Together(edit, job.SetKey(key)), request, progress)
}

// overridesBesides returns the request's settings, less those that some sources now get other values for.
func (r *Review) overridesBesides(names []string, values job.Values) []job.Setting {
	var kept []job.Setting
	for _, setting := range r.Request.Overrides.Settings {
		if _, replaced := values[setting.Name]; !replaced {
			kept = append(kept, setting)
			continue
		}
		for _, name := range r.Job.SourceNames() {
			if (setting.Source == "" || setting.Source == name) && !slices.Contains(names, name) {
				kept = append(kept, job.Setting{Name: setting.Name, Source: name, Value: setting.Value})
			}
		}
	}
	return kept
}

// Remedy is a reading setting that a note names, with the sources that it is for.
type Remedy struct {
	note.Setting
	Sources []string
}

// Remedies returns those of a note. Each is for all the sources whose notes name it: a
// header that one of two like files loses would leave them no column in common.
func (r *Review) Remedies(n note.Note) []Remedy {
	if r.Run != nil {
		return nil
	}
	var remedies []Remedy
	for _, setting := range []note.Setting{n.Remedy, n.Otherwise} {
		if setting.Name == "" {
			continue
		}
		names := slices.DeleteFunc(r.Job.SourceNames(), func(name string) bool {
			return n.Source != "" && n.Source != name && !r.isOffered(setting, name)
		})
		if n.Source == "" || slices.Contains(names, n.Source) { // It may be about a table.
			remedies = append(remedies, Remedy{setting, names})
		}
	}
	return remedies
}

func (r *Review) isOffered(setting note.Setting, source string) bool {
	return setting.Value != "" && slices.ContainsFunc(r.Notes, func(n note.Note) bool {
		return n.Source == source && (n.Remedy == setting || n.Otherwise == setting)
	})
}
