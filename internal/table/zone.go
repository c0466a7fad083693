package table

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows and small containers have no zones of their own

	"github.com/tieout-dev/tieout/internal/words"
)

// Zone is a time zone, by its IANA name or as an offset. The empty one is none.
type Zone string

// ParseZone reads a name such as Europe/Berlin, or an offset such as +01:00.
func ParseZone(text string) (Zone, error) {
	zone := Zone(strings.TrimSpace(text))
	if zone.location() == nil {
		return "", fmt.Errorf("%s is not a time zone; give a name such as Europe/Berlin or UTC, or an offset such as +01:00",
			words.Quote(text))
	}
	return zone, nil
}

var locations sync.Map

// location is nil for an unknown zone, and for the machine's own, which plays no part.
func (z Zone) location() *time.Location {
	if known, ok := locations.Load(z); ok {
		return known.(*time.Location)
	}
	var location *time.Location
	if minutes, ok := parseOffset([]byte(z)); ok {
		location = time.FixedZone(string(z), 60*minutes)
	} else if z != "" && z != "Local" && z != "localtime" {
		location, _ = time.LoadLocation(string(z))
	}
	locations.Store(z, location)
	return location
}

// Offset returns how far the zone's clocks were ahead of UTC at an instant.
func (z Zone) Offset(instant time.Time) time.Duration {
	location := z.location()
	if location == nil {
		return 0
	}
	_, seconds := instant.In(location).Zone()
	return time.Duration(seconds) * time.Second
}

// instants returns those at which the zone's clocks showed a time, in order: two
// in the hour that they repeat, and none in the hour that they skip.
func (z Zone) instants(shown time.Time) []time.Time {
	if z.location() == nil {
		return nil
	}
	var instants []time.Time
	for _, near := range []time.Duration{-24 * time.Hour, 24 * time.Hour} {
		offset := z.Offset(shown.Add(near))
		instant := shown.Add(-offset)
		if z.Offset(instant) == offset && !slices.ContainsFunc(instants, instant.Equal) {
			instants = append(instants, instant)
		}
	}
	return instants
}

// IsInstant reports whether the value is a timestamp with an offset.
func (v Value) IsInstant() bool { return v.Kind == Date && bytes.HasSuffix(v.Text, []byte("Z")) }

// Moment returns a date, a timestamp or a time of day as if it were in UTC.
func (v Value) Moment() (time.Time, bool) {
	if v.Kind == Time {
		at, _, ok := parseClock(v.Text)
		return time.Date(1970, 1, 1, at.hour, at.minute, at.second, at.nano, time.UTC), ok
	}
	if v.Kind != Date {
		return time.Time{}, false
	}
	layout := timestampLayout
	if len(v.Text) == len(time.DateOnly) {
		layout = time.DateOnly
	}
	moment, err := time.Parse(layout, strings.TrimSuffix(string(v.Text), "Z"))
	return moment, err == nil
}

func (p *Parser) date(moment time.Time, layout string) Value {
	start := len(p.buf)
	p.buf = moment.AppendFormat(p.buf, layout)
	return Value{Date, p.buf[start:]}
}

// isPlainDate tells a date from the timestamp of its midnight, which has the same value.
func isPlainDate(cell Cell, value Value) bool {
	return len(value.Text) == len(time.DateOnly) && bytes.IndexByte(cell.Bytes, ':') < 0
}

// onClock returns a date as the time that a conversion's clock showed. That needs no
// second value to go by, and so suits keys and the items of lists.
func (p *Parser) onClock(c *Conversion, cell Cell, value Value) Value {
	if !value.IsInstant() && (c.Zone == "" || isPlainDate(cell, value)) {
		return value
	}
	instant, ok := value.Moment()
	if !ok {
		return value
	}
	if !value.IsInstant() {
		instants := c.Zone.instants(instant)
		if instants == nil {
			return Value{Text, value.Text} // it never was, on any clock
		}
		instant = instants[0]
	}
	shown := instant.Add(c.Clock.Offset(instant))
	if shown.Equal(shown.Truncate(24 * time.Hour)) {
		return p.date(shown, time.DateOnly)
	}
	return p.date(shown, timestampLayout)
}

// Zoned is a source's cell, with the zone of that source.
type Zoned struct {
	Cell Cell
	Zone Zone
}

// Place makes instants of those values of one cell that have a zone and no offset, if they
// stand beside an instant or a time of another zone. A time in the repeated hour becomes
// whichever of its instants is nearer to the others. One in the skipped hour stays as it is.
func (p *Parser) Place(values []Value, cells []Zoned) {
	if !needPlacing(values, cells) {
		return
	}
	choices := make([][]time.Time, len(values))
	for i, value := range values {
		moment, ok := value.Moment()
		switch {
		case !ok || value.Kind != Date:
		case value.IsInstant():
			choices[i] = []time.Time{moment}
		default:
			choices[i] = cells[i].Zone.instants(moment)
		}
	}
	anchor := centreOf(choices)
	for i, instants := range choices {
		if instants != nil {
			values[i] = p.date(nearestTo(anchor, instants), instantLayout)
		} else if values[i].Kind == Date && cells[i].Zone != "" {
			// It must not equal the same skipped time of another zone.
			values[i] = Value{Text, fmt.Appendf(nil, "%s %s", values[i].Text, cells[i].Zone)}
		}
	}
}

// needPlacing is false where the values can be compared as they are written. A plain date has no zone.
func needPlacing(values []Value, cells []Zoned) bool {
	var zone Zone
	var instant, twoZones, plain, timed bool
	same := true
	for i, value := range values {
		switch own := cells[i].Zone; {
		case value.Kind != Date:
			continue
		case value.IsInstant():
			instant = true
		case own != "":
			twoZones = twoZones || zone != "" && zone != own
			zone = own
		}
		plain = plain || isPlainDate(cells[i].Cell, value)
		timed = timed || !isPlainDate(cells[i].Cell, value)
		same = same && value.Equal(values[0])
	}
	return instant && zone != "" || twoZones && timed && (!plain || !same)
}

// centreOf returns the instant that every cell can come nearest to.
func centreOf(choices [][]time.Time) (centre time.Time) {
	least := -1.0
	for _, own := range choices {
		for _, candidate := range own {
			spread := 0.0
			for _, instants := range choices {
				if instants != nil {
					spread += nearestTo(candidate, instants).Sub(candidate).Abs().Seconds()
				}
			}
			if least < 0 || spread < least {
				centre, least = candidate, spread
			}
		}
	}
	return centre
}

func nearestTo(anchor time.Time, instants []time.Time) time.Time {
	first, last := instants[0], instants[len(instants)-1]
	if last.Sub(anchor).Abs() < first.Sub(anchor).Abs() {
		return last
	}
	return first
}
