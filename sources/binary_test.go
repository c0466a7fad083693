package sources_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/sources"
	books "github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/biff"
	"github.com/tieout-dev/tieout/sources/workbook/biff/bifftest"
)

func savedAs(t *testing.T, name string, content []byte) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBinaryWorkbooksAreKnownUnderAnyName(t *testing.T) {
	book := bifftest.Book{Sheets: []bifftest.Sheet{
		{Name: "Cover", Rows: [][]any{{"note"}, {"hello"}}},
		{Name: "Data", Rows: [][]any{{"id", "amount"}, {"a", 1.5}}},
	}}
	saved := map[string][][]byte{"xls": {book.XLS(), book.Stream(biff.Version5)}, "xlsb": {book.XLSB()}}
	for kind, contents := range saved {
		for _, content := range contents {
			for _, name := range []string{"a.xls", "a.xlsb", "a.xlsx", "a.csv", "a.zip.download", "a"} {
				path := savedAs(t, name, content)
				opened, err := sources.Open(t.Context(), []string{path}, sources.Options{Sheet: "Data"}, nil)
				if err != nil {
					t.Fatal(err)
				}
				if !slices.Equal(opened.Kinds, []string{kind}) || !slices.Equal(opened.Names(), []string{"id", "amount"}) {
					t.Errorf("%s as %s: %s with the columns %s", kind, name, opened.Kinds, opened.Names())
				}
				_ = opened.Close()
				sheets := 0
				sources.LookInWorkbook(t.Context(), path, func(b books.Book) { sheets = len(b.Sheets()) })
				if sheets != 2 || !slices.Contains(sources.PossibleKinds(path), kind) {
					t.Errorf("%s as %s: %d sheets, and it may be %s", kind, name, sheets, sources.PossibleKinds(path))
				}
			}
		}
	}
}

func TestEncodingReachesOldWorkbooks(t *testing.T) {
	book := bifftest.Book{Sheets: []bifftest.Sheet{{Name: "S", Rows: [][]any{{"caf\xe9"}, {1}}}}}
	paths := []string{savedAs(t, "a.xls", book.Stream(biff.Version5))}
	_, err := sources.Open(t.Context(), paths, sources.Options{}, nil)
	if err == nil || sources.SettingIn(err) != "encoding" {
		t.Errorf("without an encoding: %v", err)
	}
	options := sources.Options{Encoding: "windows-1252"}
	opened, err := sources.Open(t.Context(), paths, options, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = opened.Close() })
	at := slices.IndexFunc(sources.Settings, func(s sources.Setting) bool { return s.Name == "encoding" })
	if opened.Names()[0] != "café" || !sources.Settings[at].Applies(&options, opened.Kinds) {
		t.Errorf("%s with the columns %s", opened.Kinds, opened.Names())
	}
}

func TestOtherOfficeFilesAreToldWhatTheyAre(t *testing.T) {
	for want, content := range map[string][]byte{
		"is encrypted":    bifftest.Container("EncryptedPackage", nil),
		"a Word document": bifftest.Container("WordDocument", nil),
		"Excel 2, 3 or 4": bifftest.XLSRecord(0x0009, []uint16{2, 0x10}),
	} {
		for _, name := range []string{"a.xlsx", "a.csv"} {
			_, err := sources.Open(t.Context(), []string{savedAs(t, name, content)}, sources.Options{}, nil)
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", name, err, want)
			}
		}
	}
}
