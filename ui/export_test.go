package ui

import (
	"os"
	"strings"
	"testing"
)

func exported(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestExportOffersTheFullListingOfAPDF(t *testing.T) {
	d := openFolders(t).press("e").hides("for signing").press("short.pdf").shows("for signing: at most 20 pages")
	d.press("enter").shows("Exported short.pdf")
	d.press("e", "full.pdf", "tab", "right").shows("full listing").press("enter").shows("Exported full.pdf")
	// Only the full listing has a bookmark for each table.
	for path, want := range map[string]bool{"short.pdf": false, "full.pdf": true} {
		if got := strings.Contains(exported(t, path), "/Outlines"); got != want {
			t.Errorf("%s has bookmarks: %t", path, got)
		}
	}
}

func TestExportForAnOutsideParty(t *testing.T) {
	d := open(t, "id", legacy, replica).press("t", "their fault", "enter")
	d.press("e", "theirs.md", "tab", "left").shows(" alone", "1 difference for an outside party").press("enter")
	d.shows("Exported theirs.md")
	if text := exported(t, "theirs.md"); !strings.Contains(text, "their fault") || strings.Contains(text, "DIVERGENT") {
		t.Errorf("the report is:\n%s", text)
	}
}
