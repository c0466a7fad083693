package output

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
)

// Format is a kind of file, by the name that --format takes.
type Format string

// The formats. The last four are for reports only.
const (
	Text      Format = "text"
	CSV       Format = "csv"
	TSV       Format = "tsv"
	JSON      Format = "json"
	JSONLines Format = "jsonl"
	XML       Format = "xml"
	XLSX      Format = "xlsx"
	Parquet   Format = "parquet"
	HTML      Format = "html"
	PDF       Format = "pdf"
	Markdown  Format = "markdown"
	JUnit     Format = "junit"
)

// Binary reports whether the format would garble a terminal.
func (f Format) Binary() bool { return f == XLSX || f == Parquet || f == PDF }

// UsesValues reports whether a table in the format depends on what its cells mean.
func (f Format) UsesValues() bool { return f == Text || f == XLSX || f == Parquet }

// Nests reports whether a table in the format can be nested.
func (f Format) Nests() bool { return f == JSON || f == JSONLines || f == XML }

// extensions are the endings of the format's file names, the usual one first.
func (f Format) extensions() []string {
	switch f {
	case Text:
		return []string{".txt", ".text"}
	case JSONLines:
		return []string{".jsonl", ".ndjson"}
	case HTML:
		return []string{".html", ".htm"}
	case Markdown:
		return []string{".md", ".markdown"}
	case JUnit:
		return []string{".junit.xml", ".junit"}
	}
	return []string{"." + string(f)}
}

// Formats are the formats that something can be written in.
type Formats []Format

// TableFormats are those of WriteTable.
var TableFormats = Formats{Text, CSV, TSV, JSON, JSONLines, XML, XLSX, Parquet}

// Names returns the names of the formats.
func (all Formats) Names() []string {
	names := make([]string, len(all))
	for i, format := range all {
		names[i] = string(format)
	}
	return names
}

func (all Formats) String() string { return strings.Join(all.Names(), ", ") }

// Extensions returns the usual extension of each format, with its dot.
func (all Formats) Extensions() []string {
	extensions := make([]string, len(all))
	for i, format := range all {
		extensions[i] = format.extensions()[0]
	}
	return extensions
}

// Named returns the format with a name, or with that name as an extension.
func (all Formats) Named(name string) (Format, error) {
	lower := strings.ToLower(strings.TrimSpace(name))
	for _, format := range all {
		if slices.Contains(format.extensions(), "."+strings.TrimPrefix(lower, ".")) {
			return format, nil
		}
	}
	return "", fmt.Errorf("%s is not a format that this can be written in; %s",
		words.Quote(name), words.Suggest(name, all.Names()))
}

// OfPath returns the format that a file's extension stands for.
func (all Formats) OfPath(path string) (Format, error) {
	name := "." + strings.ToLower(filepath.Base(path))
	found, longest := Format(""), 0
	for _, format := range all {
		for _, extension := range format.extensions() {
			if strings.HasSuffix(name, extension) && len(extension) > longest && strings.Contains(name[1:], ".") {
				found, longest = format, len(extension)
			}
		}
	}
	switch extension := filepath.Ext(path); {
	case longest > 0:
		return found, nil
	case extension == "":
		return "", fmt.Errorf("%s: the name has no extension to tell the format; end it with one of %s",
			path, strings.Join(all.Extensions(), ", "))
	default:
		return "", fmt.Errorf("%s: %s is not a format that this can be written in; %s",
			path, words.Quote(extension), words.Suggest(extension, all.Extensions()))
	}
}
