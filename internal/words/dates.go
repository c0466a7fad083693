package words

import "strings"

const (
	dayNumber   = `(?:[12]\d|3[01]|0?[1-9])`
	monthNumber = `(?:1[0-2]|0?[1-9])`
	yearNumber  = `(?:19|20)\d\d`
	monthName   = `(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\pL{0,6}`
	hourNumber  = `(?:2[0-3]|[01]?\d)`
)

var (
	anyDate = Pattern(strings.Join([]string{
		yearNumber + `[-/.]` + monthNumber + `[-/.]` + dayNumber,
		dayNumber + `[-/.]` + dayNumber + `[-/.]` + yearNumber,
		dayNumber + `/` + dayNumber + `/\d\d`,
		dayNumber + `[- ]` + monthName + `[- ]` + yearNumber,
		dayNumber + `-` + monthName + `-\d\d`,
		monthName + ` ` + dayNumber + `,? ` + yearNumber,
		`20\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])(?:[T_]?[0-2]\d[0-5]\d(?:[0-5]\d)?)?`,
		hourNumber + `:[0-5]\d(?::[0-6]\d(?:\.\d+)?)?(?: ?[AaPp][Mm]\b)?`,
	}, "|"))
	startOfNumber = Pattern(`\d[.,]?$`)
	restOfNumber  = Pattern(`^[.,]?\d`)
)

// FindDates returns where each date and each time within a line starts and ends.
func FindDates(text string) (spans [][2]int) {
	for _, match := range anyDate().FindAllStringIndex(text, -1) {
		start, end := match[0], match[1]
		if !startOfNumber().MatchString(text[max(0, start-2):start]) && !restOfNumber().MatchString(text[end:]) {
			spans = append(spans, [2]int{start, end})
		}
	}
	return spans
}
