package sources

import (
	"context"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/input"
)

// hiveNull is how Hive and Spark name the folder of the rows that have no value.
const hiveNull = "__HIVE_DEFAULT_PARTITION__"

// folderColumn is what a name=value folder says of every row below it.
type folderColumn struct{ name, value string }

// folderColumns returns the columns among the names of some folders.
func folderColumns(folders []string) []folderColumn {
	var columns []folderColumn
	for _, folder := range folders {
		name, value, cut := strings.Cut(folder, "=")
		if value == hiveNull {
			value = ""
		}
		if cut && name != "" {
			columns = append(columns, folderColumn{unescaped(name), unescaped(value)})
		}
	}
	return columns
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// ownFolders returns, for each path, its folders below those that all the paths and
// roots share. The shared ones are where the user said the source is, and no part of it.
func ownFolders(paths, roots []string) [][]string {
	own := make([][]string, len(paths))
	var all [][]string
	for i, path := range paths {
		if path != input.Stdin && !IsURL(path) {
			own[i] = foldersOf(filepath.Dir(path))
			all = append(all, own[i])
		}
	}
	for _, root := range roots {
		all = append(all, foldersOf(root))
	}
	shared := sharedStart(all)
	for i, folders := range own {
		own[i] = folders[min(len(folders), shared):]
	}
	return own
}

func foldersOf(path string) []string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return strings.Split(filepath.ToSlash(path), "/")
}

// sharedStart returns how many folders all the lists start with.
func sharedStart(lists [][]string) int {
	if len(lists) == 0 {
		return 0
	}
	shared := len(lists[0])
	for _, list := range lists {
		shared = min(shared, len(list))
		for !slices.Equal(list[:shared], lists[0][:shared]) {
			shared--
		}
	}
	return shared
}

// memberFolders returns the folders of a zip's member, below those that the glob spells out.
func memberFolders(member, glob string) []string {
	folders := strings.Split(member, "/")
	folders = folders[:len(folders)-1]
	return folders[sharedStart([][]string{folders, strings.Split(glob, "/")}):]
}

// addFolderColumns gives a table of one file the columns of its folders. If the file
// has such a column itself, the folder's is added only where the two disagree.
func addFolderColumns(ctx context.Context, t *table.Table, columns []folderColumn) error {
	var names, values []string
	for _, column := range columns {
		if own := table.FindName(t.Names(), column.name); own >= 0 {
			agrees, err := holdsOnly(ctx, t, own, column.value)
			if err != nil {
				return err
			}
			if agrees {
				continue
			}
			const format = "column %s does not always hold %s, the value of its folder, which is kept as a column of its own"
			clash := note.Warn("folder-disagrees", format, words.Quote(column.name), words.Quote(column.value))
			t.Notes = append(t.Notes, clash.At(t.Parts[0].Origin.String()))
			column.name += " (folder)"
		}
		names = append(names, column.name)
		values = append(values, column.value)
	}
	t.AddConstants(names, values)
	return nil
}

// holdsOnly reports whether every cell of a column has the given value.
func holdsOnly(ctx context.Context, t *table.Table, column int, text string) (bool, error) {
	var parser table.Parser
	var reading table.Reading
	only := true
	err := t.EachRow(ctx, func(_ table.Place, cells []table.Cell) error {
		if string(cells[column].Bytes) == text {
			return nil
		}
		parser.Reset()
		only = parser.Value(&reading, cells[column]).Equal(parser.Value(&reading, table.Cell{Bytes: []byte(text)}))
		if !only {
			return table.ErrStop
		}
		return nil
	})
	return only, err
}

// document returns the XML file being read, whose rows are yet to be made.
func (r *reader) document(origin table.Origin, open func() (io.Reader, error)) Document {
	columns := folderColumns(r.folders)
	addFolders := func(ctx context.Context, rows *table.Table) error { return addFolderColumns(ctx, rows, columns) }
	return Document{Origin: origin, Open: open, AddFolders: addFolders}
}
