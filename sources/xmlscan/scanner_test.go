package xmlscan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tieout-dev/tieout/internal/table"
)

// render spells out a document's tokens. With shortCuts set it uses Leaf, NextLeaf,
// Plain and Pass wherever they apply, which must change nothing.
func render(s *Scanner, shortCuts bool) (string, error) {
	var out strings.Builder
	for token := s.Next(); token != Done; token = s.Next() {
		out.Write(s.Text())
		if token == End {
			out.WriteString("}")
			if shortCuts {
				passChildren(s, &out)
			}
			continue
		}
		fmt.Fprintf(&out, "{%s", s.FullName())
		for _, attr := range s.Attrs() {
			fmt.Fprintf(&out, " %s=[%s]", attr.Name, attr.Value)
		}
		out.WriteString("|")
		if !shortCuts {
			continue
		}
		if text, ok := s.Leaf(); ok {
			fmt.Fprintf(&out, "%s}", text)
		}
		passChildren(s, &out)
	}
	return out.String(), s.Err()
}

// passChildren takes the elements ahead that a short cut can: <v> by NextLeaf, and <w> by Plain and Pass.
func passChildren(s *Scanner, out *strings.Builder) {
	for {
		plain := s.Plain()
		if rest, found := bytes.CutPrefix(plain, []byte("<w>")); found {
			end := min(tagAt(rest), len(rest))
			if !bytes.HasPrefix(rest[end:], []byte("</w>")) {
				return
			}
			fmt.Fprintf(out, "{w|%s}", rest[:end])
			s.Pass(len("<w></w>") + end)
			continue
		}
		blanks := string(plain[:len(plain)-len(bytes.TrimLeft(plain, " \t\n"))])
		text, ok := s.NextLeaf("v")
		if !ok {
			return
		}
		fmt.Fprintf(out, "%s{v|%s}", blanks, text)
	}
}

var sound = []struct{ why, xml, want string }{
	{"an empty element ends too", `<a><b/><c></c ></a>`, `{a|{b|}{c|}}`},
	{"either quote holds the other and >", `<a b='">' c = "'"/>`, `{a b=[">] c=[']|}`},
	{"references", `<a b="&lt;&#10;">&amp;&gt;&quot;&apos;&#65;&#x1F600;</a>`, "{a b=[<\n]|&>\"'A😀}"},
	{"CDATA joins the text around it", `<a>1 <![CDATA[<&]]]]> 2</a>`, `{a|1 <&]] 2}`},
	{"comments and instructions are not text", `<?xml version="1.0"?><a>x<!-- <b> -->y<?p <c>?>z</a><!-- -->`, `{a|xyz}`},
	{"every line end is a line feed", "<a>1\r\n2\r3\r\r\n&#13;</a>", "{a|1\n2\n3\n\n\r}"},
	{"a written line end in a value is a space", "<a b='1\r\n2\t3'/>", `{a b=[1 2 3]|}`},
	{"a DOCTYPE is passed whole", `<!DOCTYPE a SYSTEM "a>.dtd" [<!ENTITY e "]>"><!-- ' -->]><a/>`, `{a|}`},
	{"a byte order mark is not text", "\uFEFF<é>ü</é>", `{é|ü}`},
	{"a stray control character is kept", "<a>x\x1by</a>", "{a|x\x1by}"},
	{
		"short cuts pass runs of children",
		"<r><w>1</w><w></w> <v>2</v>\n<v/><w>&lt;</w><w>3<v/></w><w>123456789</w></r>",
		"{r|{w|1}{w|} {v|2}\n{v|}{w|<}{w|3{v|}}{w|123456789}}",
	},
	{
		"short cuts decline what is not plain",
		`<r><c><v>1</v></c><c><v>&lt;</v></c><c><v>1</v><v/></c></r>`,
		`{r|{c|{v|1}}{c|{v|<}}{c|{v|1}{v|}}}`,
	},
}

func TestSoundDocumentsInWindowsOfEverySize(t *testing.T) {
	for _, c := range sound {
		for size := range len(c.xml) + 10 {
			for _, shortCuts := range []bool{false, true} {
				got, err := render(newSized(iotest.HalfReader(strings.NewReader(c.xml)), size), shortCuts)
				if got != c.want || err != nil {
					t.Fatalf("%s, window of %d: got %q, %v; want %q", c.why, size, got, err, c.want)
				}
			}
		}
	}
}

var broken = []struct{ xml, want string }{
	{"", "line 1: the XML is malformed: it has no complete element"},
	{"<a>\n<b>\n</c></a>", "line 3: the XML is malformed: <b> is closed by </c>"},
	{"<a>\r<b>text", "line 2: the XML is malformed: it ends before <b> is closed"},
	{"<a><ab></abc></a>", "<ab> is closed by </abc>"},
	{"<a/>\n<a/>", "line 2: the XML is malformed: a second root"},
	{"<a/>x", "text outside the root"},
	{"<a/></a>", "closes nothing"},
	{"<a/><!-- ", "ends inside a tag or comment"},
	{"<a>1 < 2</a>", `a "<" starts no tag`},
	{"<a>A & B; C</a>", `a "&" starts no reference`},
	{"<a b=1/>", "no quoted value"},
	{`<a b="1><c d="2"/></a>`, "lacks its closing quote"},
	{"<a>&#0;</a>", "&#0; is not a character"},
	{"<a>&#xD800;</a>", "is not a character"},
	{"<a><!DOCTYPE a></a>", "nothing that is allowed here"},
	{"<!D><a/>", "nothing that is allowed here"},
	{"<a>\n\n\xe9</a>", "line 3: the text is not valid UTF-8"},
	{"<\x00a\x00/\x00>\x00", "not valid UTF-8"},
	{`<!DOCTYPE a [<!ENTITY e "text">]><a>&e;</a>`, "the entity &e; is not one of XML's own"},
	{`<!DOCTYPE a [<!ENTITY e SYSTEM "other.xml">]><a b="&e;"/>`, "DTDs are never expanded"},
}

func TestBrokenDocumentsAreRefusedWithALine(t *testing.T) {
	for _, c := range broken {
		for size := range len(c.xml) + 10 {
			_, err := render(newSized(strings.NewReader(c.xml), size), true)
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Fatalf("%q, window of %d: got %v, want %q", c.xml, size, err, c.want)
			}
		}
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	const whole = `<?xml version="1.0"?><a b="é"><c><v>1</v></c><![CDATA[x]]>&amp;<d/></a>`
	for n := range len(whole) {
		if _, err := render(New(strings.NewReader(whole[:n])), true); err == nil {
			t.Errorf("%q was accepted", whole[:n])
		}
	}
}

func TestLimits(t *testing.T) {
	nest := func(n int) string { return strings.Repeat("<a>", n) + "<v></v>" + strings.Repeat("</a>", n) }
	large := strings.Repeat("x", table.MaxCellBytes+1)
	for _, c := range []struct {
		why, xml string
		want     error
	}{
		{"nesting at the limit", nest(table.MaxNesting - 1), nil},
		{"nesting past it", nest(table.MaxNesting), table.ErrTooDeep},
		{"text at the limit", "<a>" + large[1:] + "</a>", nil},
		{"text past it", "<a>" + large + "</a>", table.ErrCellTooLarge},
		{"a value past it", "<a b='" + large + "'/>", table.ErrCellTooLarge},
		{"too many attributes", "<a" + strings.Repeat(" b=''", table.MaxColumns+1) + "/>", table.ErrTooManyColumns},
	} {
		if _, err := render(New(strings.NewReader(c.xml)), true); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", c.why, err, c.want)
		}
	}
}

func TestAFailedReadIsTheCause(t *testing.T) {
	failure := errors.New("checksum error")
	for _, text := range []string{"<a/>", "<a>\xc3"} {
		_, err := render(New(io.MultiReader(strings.NewReader(text), iotest.ErrReader(failure))), false)
		if !errors.Is(err, failure) {
			t.Errorf("after %q: got %v", text, err)
		}
	}
}

func TestNamesAndLines(t *testing.T) {
	s := newSized(strings.NewReader("<a>\r\n<!--\n-->\n<p:b\nxmlns:id='u' r:id='7'/></a>"), 8)
	s.Next()
	s.Next()
	if got := fmt.Sprintf("%s %s %d %d", s.Name(), s.Attr("id"), s.Line(), s.Depth()); got != "b 7 4 2" {
		t.Errorf("got %s", got)
	}
}

func TestTokensDoNotAllocate(t *testing.T) {
	s := New(strings.NewReader("<a>" + strings.Repeat("<b c='&#233;'>x &amp; y</b>\r\n", 50_000) + "</a>"))
	allocations := testing.AllocsPerRun(4, func() {
		for range 20_000 {
			s.Next()
		}
	})
	if allocations > 0 || s.Err() != nil {
		t.Errorf("%v allocations, error %v", allocations, s.Err())
	}
}
