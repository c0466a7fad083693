package database

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/words"
)

var typeSize = words.Pattern(`\([\d, ]+\)`)

// itemColumn describes the innermost items of a Trino array, and is nil for any other type.
func itemColumn(declared string) *column {
	if !strings.HasPrefix(declared, "ARRAY(") {
		return nil
	}
	for strings.HasPrefix(declared, "ARRAY(") {
		declared = declared[len("ARRAY(") : len(declared)-1]
	}
	return new(classify(sqldb.Trino, sqldb.Column{Type: typeSize().ReplaceAllString(declared, "")}))
}

// decodeItem returns an item as the driver would have, were it not in an array. There it is left as JSON.
func (c *column) decodeItem(item any) (any, error) {
	if number, is := item.(json.Number); is && (c.kind == single || c.Type == "DOUBLE") {
		return number.Float64()
	}
	written, is := item.(string)
	switch {
	case !is:
	case c.Type == "VARBINARY":
		return base64.StdEncoding.DecodeString(written)
	case c.kind == zonedClock:
		return parseItem("15:04:05-07:00", strings.ReplaceAll(written, " ", ""), time.UTC)
	case c.kind == instant:
		at := strings.LastIndexByte(written, ' ')
		if zone, err := time.LoadLocation(written[at+1:]); err == nil {
			return parseItem(time.DateTime, written[:at], zone)
		}
		return parseItem(time.DateTime+" -07:00", written, time.UTC)
	}
	return item, nil
}

func parseItem(layout, written string, zone *time.Location) (any, error) {
	t, err := time.ParseInLocation(layout, written, zone)
	if err != nil {
		return nil, errUnknownType
	}
	return t, nil
}
