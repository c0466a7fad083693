package job

import (
	"errors"
	"fmt"
	"strings"
	"time"

	cron "github.com/netresearch/go-cron"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Watch says how a job runs unattended. A zero field stands for its default.
type Watch struct {
	// Schedule is nil for a job that runs when its feeds arrive.
	Schedule *Schedule
	// Zone is that of the schedule, of Due, and of the change of date.
	Zone *time.Location
	// Settle is how long the feeds must stay unchanged.
	Settle time.Duration
	// Due is the time of day after which a feed is late.
	Due time.Duration
	// Lag is how many business days the feeds' date is behind the day they arrive.
	Lag int
	// CatchUp is how many days back a delivery is looked for, even before the last run.
	CatchUp int
	// WaitFor names the sources without a date in their paths that are renewed every day.
	WaitFor []string
	// Then is a program and its arguments, to call after each run.
	Then []string
}

func (w *Watch) fields() map[string]yamlfile.Reader {
	return map[string]yamlfile.Reader{
		"timezone": yamlfile.Parsed(&w.Zone, parseZone),
		"settle":   yamlfile.Parsed(&w.Settle, ParseSettle),
		"due":      yamlfile.Parsed(&w.Due, parseTimeOfDay),
		"lag":      yamlfile.Parsed(&w.Lag, daysFrom(0)),
		"catch_up": yamlfile.Parsed(&w.CatchUp, daysFrom(1)),
		"wait_for": yamlfile.Strings(&w.WaitFor),
		"then": func(node *yamlfile.Node) error {
			if !yamlfile.IsList(node) {
				return errors.New("no shell reads this command, so write it as a list, as in then: [./notify.sh, bonds]")
			}
			return yamlfile.Strings(&w.Then)(node)
		},
	}
}

func parseZone(text string) (*time.Location, error) {
	zone, err := time.LoadLocation(text)
	if err != nil {
		return nil, fmt.Errorf("%s is not a time zone that this machine knows; write it as in Europe/London",
			words.Quote(text))
	}
	return zone, nil
}

// ParseSettle reads how long feeds must stay unchanged.
func ParseSettle(text string) (time.Duration, error) {
	wait, err := time.ParseDuration(text)
	if err != nil || wait <= 0 {
		return 0, fmt.Errorf("%s is not a length of time; write it as in 30s or 5m", words.Quote(text))
	}
	return wait, nil
}

func parseTimeOfDay(text string) (time.Duration, error) {
	clock, err := time.Parse("15:04", text)
	if err != nil {
		return 0, fmt.Errorf("%s is not a time of day; write it as in 07:30", words.Quote(text))
	}
	return time.Duration(clock.Hour())*time.Hour + time.Duration(clock.Minute())*time.Minute, nil
}

// Schedule is a cron expression.
type Schedule struct {
	Text string
	cron cron.Schedule
}

func parseSchedule(text string) (*Schedule, error) {
	const remedy = `give minute, hour, day, month and weekday, as in "10 1 * * 1-5"`
	if strings.Contains(text, "TZ=") || strings.HasPrefix(text, "@every") {
		return nil, fmt.Errorf("the schedule %s is not plain cron; %s, and any time zone as watch: {timezone: NAME}",
			words.Quote(text), remedy)
	}
	syntax := cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor
	if daysAreAlternatives(text) {
		syntax |= cron.DowOrDom
	}
	parsed, err := cron.MustNewParser(syntax).Parse("CRON_TZ=UTC " + text)
	if err != nil {
		return nil, fmt.Errorf("the schedule %s cannot be read: %w; %s", words.Quote(text), err, remedy)
	}
	s := &Schedule{text, parsed}
	if s.Next(time.Unix(0, 0).UTC()).IsZero() {
		return nil, fmt.Errorf("the schedule %s never comes round; %s", words.Quote(text), remedy)
	}
	return s, nil
}

// daysAreAlternatives reports whether a day of the month or a weekday is enough. As in
// Vixie cron, both must fit if either field starts with a star, even that of */2.
func daysAreAlternatives(schedule string) bool {
	fields := strings.Fields(schedule)
	if len(fields) != 5 {
		return false
	}
	return !strings.ContainsAny(fields[2][:1]+fields[4][:1], "*?")
}

// Next returns the first time after the given one. Both are times on the wall,
// written as UTC, so a change of clocks neither skips nor repeats one.
func (s *Schedule) Next(wall time.Time) time.Time { return s.cron.Next(wall) }
