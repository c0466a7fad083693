package output

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Workbook is an XLSX file being written, a sheet at a time.
type Workbook struct {
	file    *excelize.File
	archive *archive
	names   []string
	// reserved are the names of sheets that are yet to be added.
	reserved []string
	// styles have the attribute of a cell for each.
	styles map[style]string
	// value is room for what a cell stores.
	value []byte
	// sheetRows is how many rows a sheet holds under its header.
	sheetRows int
	// overflow is the sheet that holds, in pieces, the texts that are too long for a cell.
	overflow *sheetWriter
	// lists say where the values of long drop-downs are.
	lists map[string]string
}

// WriteWorkbook writes the sheets that build adds. Large ones wait in a temporary file,
// which is removed however it ends.
func WriteWorkbook(ctx context.Context, w io.Writer, title string, build func(*Workbook) error) (err error) {
	b := &Workbook{file: excelize.NewFile(), styles: map[style]string{}, sheetRows: excelize.TotalRows - 1}
	b.lists = map[string]string{}
	b.archive = newArchive()
	defer b.archive.close()
	defer func() { err = errors.Join(err, b.file.Close()) }()
	if err := build(b); err != nil {
		return err
	}
	if b.overflow != nil {
		if err := b.endSheet(b.overflow, nil); err != nil {
			return err
		}
	}
	properties := &excelize.DocProperties{Title: string(xmlSafe([]byte(title))), Creator: "tieout"}
	if err := b.file.SetDocProps(properties); err != nil {
		return err
	}
	empty, err := b.file.WriteToBuffer()
	if err != nil {
		return err
	}
	return b.archive.write(ctx, w, empty.Bytes())
}

// Link is a place in a workbook: a sheet that was reserved, and a row of its table, counted from 0.
type Link struct {
	Sheet string
	Row   int
}

// link has the first cell of a row lead somewhere. It must come before the sheet is ended.
func (b *Workbook) link(sheet string, row int, to Link) error {
	place := fmt.Sprintf("'%s'!A%d", to.Sheet, min(to.Row, b.sheetRows-1)+2)
	return b.file.SetCellHyperLink(sheet, cellName(1, row, false), place, "Location")
}

// Reserve returns the name that a sheet will have, and keeps that for the first one that is added under it.
func (b *Workbook) Reserve(wanted string) string {
	name := b.freeName(wanted)
	b.reserved = append(b.reserved, name)
	return name
}

// addSheet adds an empty sheet, under a name that was reserved or else a free one.
func (b *Workbook) addSheet(name string) (string, error) {
	if at := slices.Index(b.reserved, name); at >= 0 {
		b.reserved = slices.Delete(b.reserved, at, at+1)
	} else {
		name = b.freeName(name)
	}
	b.names = append(b.names, name)
	if len(b.names) == 1 {
		return name, b.file.SetSheetName("Sheet1", name)
	}
	_, err := b.file.NewSheet(name)
	return name, err
}

// freeName returns the nearest name that Excel allows and that is not taken.
func (b *Workbook) freeName(wanted string) string {
	base := strings.TrimSpace(strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`:\/?*[]'`, r) {
			return ' '
		}
		return r
	}, string(xmlSafe([]byte(wanted)))))
	// Excel keeps the name History for itself.
	if base == "" || strings.EqualFold(base, "History") {
		base += " rows"
	}
	var name string
	for n := 1; name == "" || b.hasSheet(name); n++ {
		suffix := ""
		if n > 1 {
			suffix = fmt.Sprintf(" (%d)", n)
		}
		start, _ := cutUnits(base, excelize.MaxSheetNameLength-len(suffix))
		name = strings.TrimSpace(start) + suffix
	}
	return name
}

func (b *Workbook) hasSheet(name string) bool {
	same := func(taken string) bool { return strings.EqualFold(taken, name) }
	return slices.ContainsFunc(b.names, same) || slices.ContainsFunc(b.reserved, same)
}

// setUpPage has a sheet print across so many pages and down so many, where 0 is as many as it takes.
func (b *Workbook) setUpPage(sheet, orientation string, across, down int) error {
	const a4 = 9
	layout := &excelize.PageLayoutOptions{
		Size:        new(a4),
		Orientation: &orientation,
		FitToWidth:  &across,
		FitToHeight: &down,
	}
	margins := &excelize.PageLayoutMarginsOptions{
		Left:   new(0.5),
		Right:  new(0.5),
		Top:    new(0.6),
		Bottom: new(0.7),
		Header: new(0.3),
		Footer: new(0.3),
	}
	return errors.Join(
		b.file.SetSheetProps(sheet, &excelize.SheetPropsOptions{FitToPage: new(true)}),
		b.file.SetPageLayout(sheet, layout),
		b.file.SetPageMargins(sheet, margins),
		b.file.SetHeaderFooter(sheet, &excelize.HeaderFooterOptions{OddFooter: "&L&8&F: &A&R&8Page &P of &N"}),
	)
}

// cellName returns a name such as B7. Both numbers count from 1, and are within a sheet's limits.
func cellName(column, row int, absolute bool) string {
	name, _ := excelize.CoordinatesToCellName(column, row, absolute)
	return name
}
