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
	"mime"
	"mime/multipart"
	"net/textproto"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/input"
)

// mostArchived bounds the pages of a web archive, which are kept in memory.
const mostArchived = 256 << 20

// archivedPages returns the pages of an MHTML file, which Excel calls a single file web page.
func archivedPages(ctx context.Context, r io.Reader) ([]text, error) {
	buffered := bufio.NewReader(r)
	header, err := textproto.NewReader(buffered).ReadMIMEHeader()
	if err != nil {
		return nil, damagedArchive(err)
	}
	_, parameters, _ := mime.ParseMediaType(header.Get("Content-Type")) // Without a boundary there is no part.
	parts := multipart.NewReader(buffered, parameters["boundary"])
	var pages []text
	for left := int64(mostArchived); ; {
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
		page, err := readPart(part, parameters["charset"], left)
		if err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		left -= int64(len(page))
		pages = append(pages, text{bytes.NewReader(page), int64(len(page))})
	}
}

func readPart(part *multipart.Part, charset string, limit int64) ([]byte, error) {
	var content io.Reader = part
	if strings.EqualFold(part.Header.Get("Content-Transfer-Encoding"), "base64") {
		content = base64.NewDecoder(base64.StdEncoding, part)
	}
	page, err := io.ReadAll(io.LimitReader(content, limit+1))
	switch {
	case err != nil:
		return nil, damagedArchive(err)
	case int64(len(page)) > limit:
		return nil, table.ErrUnpacksTooFar
	}
	charset = cmp.Or(charset, Charset(page[:min(len(page), 4096)]))
	if charset == "" || strings.EqualFold(charset, "utf-8") {
		return page, nil
	}
	encoding, err := input.Encoding(charset)
	if err != nil {
		return nil, err
	}
	page, err = encoding.NewDecoder().Bytes(page)
	// Decoders put one character for every invalid byte, which would make different text equal.
	if err != nil || bytes.Contains(page, []byte("\ufffd")) {
		return nil, damagedArchive(errors.New("a page is not in the encoding that it declares"))
	}
	return page, nil
}

func damagedArchive(err error) error {
	return fmt.Errorf("the web archive is cut short or damaged (%w); download it again", err)
}
