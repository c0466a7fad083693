package patterns

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/job"
)

// precisions are what systems cut or round their times to, the finest first.
var precisions = []struct {
	unit            time.Duration
	name, tolerance string
}{
	{time.Microsecond, "microseconds", "0.001ms"},
	{time.Millisecond, "milliseconds", "1ms"},
	{time.Second, "seconds", "1s"},
	{time.Minute, "minutes", "1m"},
}

// A timeZone claim says whether the other side has offsets, or is taken to be in UTC without saying so.
const (
	besideInstants = iota
	besideUTC
)

// timeClaims appends what precision or a time zone explains of two dates, or two times of day.
func timeClaims(claims []claim, base, odd table.Value) []claim {
	a, okA := base.Moment()
	b, okB := odd.Moment()
	if !okA || !okB || base.Kind != odd.Kind {
		return claims
	}
	gap := b.Sub(a).Abs()
	zonesApart := gap < 15*time.Hour && (gap-gap.Round(15*time.Minute)).Abs() < time.Second && base.Kind == table.Date
	if base.IsInstant() != odd.IsInstant() {
		if zonesApart {
			claims = append(claims, claim{cause: timeZone, flipped: odd.IsInstant(), n: besideInstants})
		}
		return claims
	}
	if zonesApart && gap > time.Second && !base.IsInstant() {
		claims = append(claims, claim{cause: timeZone, n: besideUTC}, claim{cause: timeZone, flipped: true, n: besideUTC})
	}
	for n, precision := range precisions {
		whole := func(t time.Time) bool { return t.Equal(t.Truncate(precision.unit)) }
		if gap < precision.unit && whole(a) != whole(b) {
			claims = append(claims, claim{cause: timeRounding, flipped: whole(a), n: n})
		}
	}
	return claims
}

// changingZones has one zone for each of the usual ways in which clocks change.
var changingZones = []table.Zone{
	"Europe/Berlin", "Europe/London", "Europe/Helsinki", "Atlantic/Azores", "Europe/Moscow", "Europe/Istanbul",
	"America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles", "America/Anchorage",
	"America/Halifax", "America/St_Johns", "America/Mexico_City", "America/Havana", "America/Santiago",
	"America/Sao_Paulo", "America/Asuncion", "Australia/Sydney", "Australia/Adelaide", "Pacific/Auckland",
	"Asia/Jerusalem", "Asia/Beirut", "Asia/Tehran", "Africa/Cairo", "Africa/Casablanca",
}

// clockReading is what one source's clock showed at an instant.
type clockReading struct{ instant, shown time.Time }

func (c claim) clockReading(values [2]table.Value) (r clockReading) {
	r.instant, _ = values[0].Moment()
	r.shown, _ = values[1].Moment()
	if c.flipped {
		r.instant, r.shown = r.shown, r.instant
	}
	return r
}

// rest is what a zone leaves unexplained.
func (r clockReading) rest(zone table.Zone) time.Duration {
	return (r.shown.Sub(r.instant) - zone.Offset(r.instant)).Abs()
}

func (r clockReading) fits(zone table.Zone) bool { return r.rest(zone) < time.Second }

// offset returns the one offset that explains it.
func (r clockReading) offset() table.Zone {
	offset := r.shown.Sub(r.instant).Round(15 * time.Minute)
	if offset == 0 {
		return "UTC"
	}
	return table.Zone(r.instant.In(time.FixedZone("", int(offset.Seconds()))).Format("-07:00"))
}

// inZone names the zone that explains most of some members, and returns those. It must be most of the group.
func (g *group) inZone(rd *reader, c claim, members []int32) (claim, []int32) {
	if 2*len(members) <= len(g.members) {
		return c, nil
	}
	read := func(m int32) clockReading {
		return c.clockReading(rd.read(&rd.result.Differences[g.members[m].position]).values)
	}
	var sample []clockReading
	var offsets []table.Zone
	for _, m := range Spread(members, 1000) {
		sample = append(sample, read(m))
		offsets = append(offsets, read(m).offset())
	}
	slices.Sort(offsets)
	// A place is named only if its clocks changing explains more than one offset does.
	var best table.Zone
	most := 0
	for _, zone := range append(slices.Compact(offsets), changingZones...) {
		fitting := 0
		for _, reading := range sample {
			if reading.fits(zone) {
				fitting++
			}
		}
		if fitting > most {
			best, most = zone, fitting
		}
	}
	// Without offsets, only that tells a zone from any other shift.
	if c.n == besideUTC && (!slices.Contains(changingZones, best) || most < 5) {
		return c, nil
	}
	c.a = string(best)
	members = slices.DeleteFunc(slices.Clone(members), func(m int32) bool { return !read(m).fits(best) })
	if 2*len(members) <= len(g.members) {
		return c, nil
	}
	return c, members
}

// clockAt returns the reading in one of a pattern's differences.
func (p *Pattern) clockAt(in *compare.Inspector, d *compare.Difference) clockReading {
	base := in.Value(d.Record, (d.In &^ p.odd).First(), d.Column)
	return p.clockReading([2]table.Value{base, in.Value(d.Record, p.odd.First(), d.Column)})
}

// fitsZone reports whether the zone that a pattern names explains all its differences.
func (p *Pattern) fitsZone(r *compare.Result) bool {
	in := r.Inspect()
	return !slices.ContainsFunc(p.Positions, func(i int) bool {
		return !p.clockAt(in, &r.Differences[i]).fits(table.Zone(p.a))
	})
}

// zoneRemedy gives the sources that have local times their zone. If they also keep
// fewer digits of a second, their columns get the tolerance for that.
func (p *Pattern) zoneRemedy(r *compare.Result) Remedy {
	zone := table.Zone(p.a)
	in := r.Inspect()
	rests := make([]time.Duration, len(r.Columns))
	var local, others compare.SourceSet
	for _, i := range p.Positions {
		d := &r.Differences[i]
		rests[d.Column] = max(rests[d.Column], p.clockAt(in, d).rest(zone))
		local, others = p.odd, others|d.In&^p.odd
	}
	if p.flipped {
		local, others = others, local
	}
	var edits []job.Edit
	for c, rest := range rests {
		if rest == 0 || r.Columns[c].Tolerance.OfTime() {
			continue
		}
		at := 0
		for at < len(precisions)-1 && precisions[at].unit <= rest {
			at++
		}
		edits = append(edits, job.SetColumn(r.Columns[c].Name, "tolerance", precisions[at].tolerance))
	}
	if p.n == besideUTC {
		edits = append(edits, forEach(r.Names(others), func(source string) job.Edit { return job.SetZone(source, "UTC") }))
	}
	return Remedy{
		Kind:   "timezone",
		Effect: "Timestamps without an offset will be read in that zone, in every column.",
		Zone:   zone,
		edit:   job.Together(edits...),
		local:  r.Names(local),
	}
}

// timeTolerance returns the least tolerance that a shift or a loss of precision calls for.
func (c claim) timeTolerance() string {
	if c.cause == timeRounding {
		return precisions[c.n].tolerance
	}
	size := max(c.n, -c.n)
	in := func(unit int, name string) string { return either(size%unit == 0, strconv.Itoa(size/unit)+name, "") }
	return cmp.Or(in(secondsInDay, "d"), in(60*60, "h"), in(60, "m"), in(1, "s"))
}
