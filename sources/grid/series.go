package grid

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
)

var axisName = words.Pattern(`(?i)^(tenor|term|maturity|expiry|strike|milestone|horizon|bucket|quantile|percentile)s?$`)

// namesAxis reports whether a row is like "Tenor,0.25,0.50", whose first word says that the figures head columns.
func (r Row) namesAxis() bool {
	return len(r.Cells) > 2 && axisName().MatchString(r.Cells[0]) && every(r.Cells[1:], isFigure) &&
		!slices.Contains(r.repeated(), true)
}

var seriesLayouts = []string{
	time.DateOnly, time.DateTime, "2006-01-02T15:04:05", "2006-01", "2006/1/2", "15:04",
	"2.1.2006", "2/1/2006", "1/2/2006", "2-1-2006", "2.1.06", "2/1/06", "1/2/06", "1/2006", "2-Jan-2006", "2 Jan 2006",
}

// isSeries reports whether a row is words and then rising dates or numbers, as the header of a cross table is.
func (r Row) isSeries() bool {
	first := slices.IndexFunc(r.Cells, isFigure)
	if first < 1 || len(r.Cells)-first < 2 {
		return false
	}
	series := r.Cells[first:]
	for _, layout := range seriesLayouts {
		seconds := func(cell string) (float64, error) {
			at, err := time.Parse(layout, cell)
			return float64(at.Unix()), err
		}
		if rises(series, seconds) {
			return true
		}
	}
	// Any two amounts rise half of the time.
	return len(series) > 2 && rises(series, func(cell string) (float64, error) {
		return strconv.ParseFloat(strings.Replace(strings.TrimRight(cell, " %"), ",", ".", 1), 64)
	})
}

func rises(cells []string, read func(string) (float64, error)) bool {
	var last float64
	for i, cell := range cells {
		value, err := read(cell)
		if err != nil || i > 0 && value <= last {
			return false
		}
		last = value
	}
	return true
}
