package htmltable

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"mime/multipart"
	"net/textproto"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/sources/input"
)

// archivedPages returns the pages of an MHTML file, which Excel calls a single file web page.
// They are decoded into one temporary file, which goes when nothing refers to it.
func archivedPages(ctx context.Context, r io.Reader) ([]text, error) {
	buffered := bufio.NewReader(r)
	header, err := textproto.NewReader(buffered).ReadMIMEHeader()
	if err != nil {
		return nil, damagedArchive(err)
	}
	_, parameters, _ := mime.ParseMediaType(header.Get("Content-Type")) // Without a boundary there is no part.
	parts := multipart.NewReader(buffered, parameters["boundary"])
	decoded, err := scratch.Create()
	if err != nil {
		return nil, err
	}
	var pages []text
	for at := int64(0); ; {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // An archive that is cut short wraps it.
			return pages, nil
		}
		if err != nil {
			return nil, cmp.Or(ctx.Err(), damagedArchive(err))
		}
		kind, parameters, _ := mime.ParseMediaType(part.Header.Get("Content-Type"))
		if kind != "text/html" {
			continue
		}
		size, err := copyPart(decoded, part, parameters["charset"])
		if err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		pages = append(pages, text{io.NewSectionReader(decoded, at, size), size})
		at += size
	}
}

// copyPart appends a page to a file, as UTF-8.
func copyPart(to *os.File, part *multipart.Part, charset string) (size int64, err error) {
	var content io.Reader = part
	if strings.EqualFold(part.Header.Get("Content-Transfer-Encoding"), "base64") {
		content = base64.NewDecoder(base64.StdEncoding, part)
	}
	head, err := io.ReadAll(io.LimitReader(content, 4096))
	if err != nil {
		return 0, damagedArchive(err)
	}
	content = io.MultiReader(bytes.NewReader(head), content)
	invalid := false
	if charset = cmp.Or(charset, Charset(head)); charset != "" && !strings.EqualFold(charset, "utf-8") {
		encoding, err := input.Encoding(charset)
		if err != nil {
			return 0, err
		}
		// Decoders put one character for every invalid byte, which would make different text equal.
		watch := runes.Map(func(r rune) rune {
			invalid = invalid || r == utf8.RuneError
			return r
		})
		content = transform.NewReader(content, transform.Chain(encoding.NewDecoder(), watch))
	}
	size, err = io.Copy(to, content)
	var failed *fs.PathError
	switch {
	case errors.As(err, &failed) && failed.Path == to.Name():
		return 0, scratch.Explain(err)
	case err != nil:
		return 0, damagedArchive(err)
	case invalid:
		return 0, damagedArchive(errors.New("a page is not in the encoding that it declares"))
	}
	return size, nil
}

func damagedArchive(err error) error {
	return fmt.Errorf("the web archive is cut short or damaged (%w); download it again", err)
}
