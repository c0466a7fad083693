package job

import (
	"strings"
	"testing"
	"time"
)

func TestTheDayFieldsCombineAsInVixieCron(t *testing.T) {
	for text, want := range map[string]string{
		"0 1 */2 * 1":    "01-11 01-25 02-01", // odd days that are Mondays
		"0 1 5,6 * */2":  "01-05 02-06 03-06", // on a Sunday, Tuesday, Thursday or Saturday
		"0 1 1-31/2 * 1": "01-03 01-04 01-05", // with no star, either will do
		"0 1 * * 1":      "01-04 01-11 01-18",
		"@weekly":        "01-03 01-10 01-17",
	} {
		schedule, err := parseSchedule(text)
		if err != nil {
			t.Fatal(err)
		}
		var days []string
		at := time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC)
		for range 3 {
			at = schedule.Next(at)
			days = append(days, at.Format("01-02"))
		}
		if got := strings.Join(days, " "); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
