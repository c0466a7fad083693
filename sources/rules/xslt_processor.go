package rules

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/exit"
	"github.com/tieout-dev/tieout/internal/words"
)

// processor runs one stylesheet through xsltproc.
type processor struct {
	program string
	folder  string // the stylesheet's, where document() looks
	// wrapper is a temporary stylesheet that imports it, and sets the output to UTF-8 XML.
	wrapper string
	// close removes the wrapper.
	close func()
}

func newProcessor(sheet string) (*processor, error) {
	sheet, err := filepath.Abs(sheet)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(sheet); err != nil {
		return nil, fmt.Errorf("the stylesheet cannot be read: %w; its path is relative to the file that names it", err)
	}
	if err := checkAttributes(sheet, map[string]bool{}); err != nil {
		return nil, err
	}
	program, err := exec.LookPath("xsltproc")
	if err != nil {
		return nil, errors.New("an xslt step needs the program xsltproc; install it with sudo apt-get install xsltproc, " +
			"or with brew install libxslt on macOS, or choco install xsltproc on Windows")
	}
	wrapper, err := os.CreateTemp("", "tieout-*.xsl")
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(sheet), "/")}
	const importer = `<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform">` +
		`<import href="%s"/><output method="xml" encoding="UTF-8"/></stylesheet>`
	_, err = fmt.Fprintf(wrapper, importer, appendEscaped(nil, []byte(address.String())))
	p := &processor{program: program, folder: filepath.Dir(sheet), wrapper: wrapper.Name()}
	p.close = exit.Litter(p.wrapper)
	err = errors.Join(err, wrapper.Close())
	if err != nil {
		p.close()
	}
	return p, err
}

// run returns the stylesheet's output for a document, and the lines of its messages.
func (p *processor) run(ctx context.Context, document []byte) (output []byte, messages []string, err error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, p.program, "--nonet", "--nowrite", "--nomkdir", p.wrapper, "-")
	command.Dir = p.folder
	command.Stdin = bytes.NewReader(document)
	command.Stderr = &stderr
	stdout := bytes.NewBuffer(make([]byte, 0, len(document)+len(document)/4+bytes.MinRead))
	command.Stdout = stdout
	err = command.Run()
	output = stdout.Bytes()
	messages = strings.FieldsFunc(stderr.String(), func(r rune) bool { return r == '\n' || r == '\r' })
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	if err := skippedInstruction(messages); err != nil {
		return nil, nil, err
	}
	// A document() that is missing or malformed is only a warning to xsltproc,
	// and every lookup in it then gives nothing.
	first := slices.IndexFunc(messages, func(line string) bool {
		return strings.Contains(line, "failed to load") || strings.Contains(line, "I/O error") ||
			strings.Contains(line, "parser error")
	})
	if err == nil && first < 0 {
		return output, messages, nil
	}
	if len(messages) == 0 {
		return nil, nil, fmt.Errorf("xsltproc failed: %w", err)
	}
	const shown = 4
	if first < 0 {
		first = max(0, len(messages)-shown)
	}
	said := strings.Join(messages[first:min(first+shown, len(messages))], "; ")
	return nil, nil, fmt.Errorf("xsltproc says: %.1000s", words.Printable(said))
}
