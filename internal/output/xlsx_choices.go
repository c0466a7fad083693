package output

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"
)

// DropDown offers values for the cells of one column of a workbook's table.
type DropDown struct {
	Column int
	// Values have no commas.
	Values []string
	// Only has the spreadsheet refuse any other.
	Only bool
}

// offer adds a drop-down to the rows under a sheet's header. It must come before the sheet is ended.
func (b *Workbook) offer(sheet string, d *DropDown, rows int) error {
	rule := excelize.NewDataValidation(true)
	rule.Sqref = cellName(d.Column+1, 2, false) + ":" + cellName(d.Column+1, rows+1, false)
	if d.Only {
		rule.SetError(excelize.DataValidationErrorStyleStop, "Not in the list", "Choose a value from the drop-down.")
	}
	var err error
	if len(utf16.Encode([]rune(strings.Join(d.Values, ",")))) <= excelize.MaxFieldLength {
		err = rule.SetDropList(d.Values)
	} else {
		var place string
		place, err = b.listAside(d.Values)
		rule.SetSqrefDropList(place)
	}
	return errors.Join(err, b.file.AddDataValidation(sheet, rule))
}

// listAside puts values that are too many for a rule on a hidden sheet, once, and says where they are.
func (b *Workbook) listAside(values []string) (string, error) {
	joined := strings.Join(values, ",")
	if place, listed := b.lists[joined]; listed {
		return place, nil
	}
	sheet, err := b.addSheet("Choices")
	if err != nil {
		return "", err
	}
	b.lists[joined] = fmt.Sprintf("'%s'!$A$1:$A$%d", sheet, len(values))
	return b.lists[joined], errors.Join(b.file.SetSheetCol(sheet, "A1", &values), b.file.SetSheetVisible(sheet, false))
}
