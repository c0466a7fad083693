package xmlscan

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
)

// standard is render by encoding/xml, with the rules about the root that it leaves to its callers.
func standard(document []byte) (string, error) {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(document, []byte("\uFEFF"))))
	full := func(n xml.Name) string {
		if n.Space == "" {
			return n.Local
		}
		return n.Space + ":" + n.Local
	}
	var out strings.Builder
	var open []string
	for {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) && len(open) == 0 && out.Len() > 0 {
			return out.String(), nil
		}
		if err != nil {
			return "", err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) == 0 && out.Len() > 0 {
				return "", errors.New("second root")
			}
			open = append(open, full(token.Name))
			fmt.Fprintf(&out, "{%s", full(token.Name))
			for _, attr := range token.Attr {
				fmt.Fprintf(&out, " %s=[%s]", full(attr.Name), attr.Value)
			}
			out.WriteString("|")
		case xml.EndElement:
			if len(open) == 0 || open[len(open)-1] != full(token.Name) {
				return "", errors.New("mismatched tag")
			}
			open = open[:len(open)-1]
			out.WriteString("}")
		case xml.CharData:
			if len(open) > 0 {
				out.Write(token)
			} else if len(bytes.Trim(token, " \t\n")) > 0 {
				return "", errors.New("text outside the root")
			}
		}
	}
}

var (
	// tolerated are the faults that encoding/xml refuses and that leave the meaning clear.
	tolerated = regexp.MustCompile(`illegal character code|invalid XML name|expected (element|attribute|target) name|` +
		`unescaped \]\]>|"--" not allowed|unsupported version|CharsetReader`)
	// stricter are the faults that encoding/xml lets through.
	stricter = regexp.MustCompile(
		`not valid UTF-8|nothing that is allowed here|is not a character|deeper than|text outside|ends inside`,
	)
	// spaces hides that encoding/xml leaves tabs and line ends in attribute values.
	spaces = strings.NewReplacer("\t", " ", "\n", " ")
	// unlikeDTD matches declarations that are no DTD, whose end each parser guesses in its own way.
	unlikeDTD = regexp.MustCompile(`(?s)<![^-\[D]|<!D.*<\?`)
)

func FuzzScanner(f *testing.F) {
	for _, c := range sound {
		f.Add([]byte(c.xml), uint8(9))
	}
	for _, c := range broken {
		f.Add([]byte(c.xml), uint8(0))
	}
	f.Fuzz(func(t *testing.T, document []byte, window uint8) {
		// What lies beyond the length must not count.
		padded := append(bytes.Clone(document), "  <<<<<<"...)[:len(document)]
		at, first := tagAt(padded), bytes.IndexByte(document, '<')
		if first >= 0 && at != first || first < 0 && at < len(document) {
			t.Fatalf("tagAt gives %d, and IndexByte %d", at, first)
		}
		if len(document) >= 16 && TagAmong16((*[16]byte)(document)) != min(at, 16) {
			t.Fatalf("TagAmong16 gives %d, and tagAt %d", TagAmong16((*[16]byte)(document)), at)
		}
		got, err := render(newSized(bytes.NewReader(document), len(document)+8), false)
		again, errAgain := render(newSized(bytes.NewReader(document), int(window)), true)
		if fmt.Sprint(err) != fmt.Sprint(errAgain) || err == nil && got != again {
			t.Fatalf("a small window and short cuts changed %q, %v into %q, %v", got, err, again, errAgain)
		}
		want, wantErr := standard(document)
		switch {
		case err != nil && wantErr != nil:
		case err == nil && wantErr == nil && spaces.Replace(got) == spaces.Replace(want):
		case err != nil && stricter.MatchString(err.Error()):
		case wantErr != nil && tolerated.MatchString(wantErr.Error()):
		case unlikeDTD.Match(document):
		default:
			t.Fatalf("got %q, %v; encoding/xml gives %q, %v", got, err, want, wantErr)
		}
	})
}
