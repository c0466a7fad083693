package htmltable

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/sources/workbook/booktest"
)

const (
	records   = "<table><tr><td>a<td>b<tr><td>1<td>2</table>"
	mimeStart = "MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=\"x\"\r\n\r\n--x\r\n" +
		"Content-Transfer-Encoding: quoted-printable\r\nContent-Type: text/html; charset=windows-1252\r\n\r\n"
)

var cases = []booktest.Case{
	{
		Why:  "cells and rows need no end tags",
		Text: "\ufeff<TABLE><TR><TH>a<TD>b<TR><TD>&nbsp;<TD>c",
		Want: "A1=a B1=b B2=c",
	},
	{
		Why: "text is what shows, with its own spaces",
		Text: "<table><tr><td>\n a  &amp;\n  <b>b</b><br>\n c<td><p>d</p><p>e</p><td>f <f@example.com>" +
			"<o:p></o:p><script>x</script></table>",
		Want: "A1=a  & b\nc B1=d\ne C1=f <f@example.com>",
	},
	{
		Why: "fields hold values",
		Text: `<table><tr><td><input value=5><td><input type=checkbox checked><td><select><option>a` +
			`<option selected>b</select><td><img alt=logo><tr><td><img alt=ok></table>`,
		Want: "A1=5 B1=true C1=b A2=ok",
	},
	{
		Why: "spans",
		Text: `<table><tr><td rowspan=2>a<td colspan='2"'>b<td rowspan=0>c<tr><td>d<td>e<td>f` +
			`<tr style="display: none"><td>g</table>`,
		Want: "A1=a B1=b D1=c B2=d C2=e E2=f A3=g merged:A1:A2 merged:B1:C1 merged:D1:D3 hidden:3-3",
	},
	{
		Why: "all that is outside a table is a row",
		Text: "<title>no</title><h1>x</h1>y<table><caption>z</caption><tr><td>a</td>stray<td>b</td>" +
			"</table>" + records + "end",
		Want: "A1=x A2=y A3=z A4=a B4=b A5=stray A7=a B7=b A8=1 B8=2 A10=end",
	},
	{
		Why:  "a table that places another adds only its text",
		Text: "<table><tr><td>x<td>y<tr><td rowspan=9>menu<td>" + records + "z</table>",
		Want: "A1=x B1=y A2=menu A3=a B3=b A4=1 B4=2 A6=z merged:A2:A2",
	},
	{Why: "a table in a cell of data is that cell's text",
		Text: "<table><tr><td>a<td>b<tr><td><table><tr><td>$<td>5</table><td>c</table>", Want: "A1=a B1=b A2=$ 5 B2=c"},
	{
		Why: "a spreadsheet states its values",
		Text: `<style><!--.xl1 {mso-number-format:"Short Date";} td.t{mso-number-format:\@}--></style><table><tr>` +
			`<td x:num="1234.5678">1,235<td class=xl1 x:num="45365">14.03.24<td class=t>007<td x:num>5` +
			`<td x:str="'1">1<td x:bool="TRUE">WAHR` +
			`<td x:fmla="=A1"><td sdval="0.5" sdnum="1033;0;HH:MM">12:00<td x:num>1.250` +
			`<td colspan=2 style='mso-ignore:colspan'>a</table>`,
		Want: "A1=1234.5678:number B1=2024-03-14:date C1=007:text D1=5:number E1=1:text " +
			"F1=true:boolean G1==A1:text H1=12:00:00:date I1=1.250 J1=a",
	},
	{
		Why: "a stated value keeps what it is shown in",
		Text: `<table><tr><td sdval=5>5,00 €<td sdval=6 sdnum="1033;0;[$£]0">###<td x:num=0.05>5%` +
			`<td sdval=7>₡7</table>`,
		Want: `A1=5:number:[$€]\ 0.00######### B1=6:number:[$£]\ 0.00######### C1=0.05:number:0.00% D1=₡7`,
	},
	{Why: "a web archive", Text: mimeStart + "<table border=3D0><tr><td>=80=\r\n5</table>\r\n--x--\r\n", Want: "A1=€5"},
	{Why: "a web archive of nothing", Text: mimeStart + "hello\r\n--x--\r\n", Want: "!no table"},
	{Why: "a web archive cut short", Text: mimeStart + records, Want: "!cut short"},
	{Why: "an error page", Text: "<html><title>503 Busy</title><h1>Try later</h1>", Want: `!"503 Busy", with no table`},
	{Why: "a login page", Text: "<table><tr><td>Password<td><input type=PASSWORD></table>", Want: "!sign in"},
	{Why: "a frameset", Text: "<html><frameset><frame src=a/sheet001.htm></frameset>", Want: "!sheet001.htm"},
	{Why: "cut short in a cell", Text: "<table><tr><td>1</td><td>12", Want: "!ends in the middle"},
	{Why: "a comment that hides the rest", Text: "<table><tr><td>1<!-- <td>2</table>", Want: "!ends in the middle"},
	{Why: "another encoding", Text: "<table><tr><td>\xe9</table>", Want: "!cell A1: this is not UTF-8"},
	{Why: "too many columns", Text: "<table><tr>" + strings.Repeat("<td colspan=9999>", 21), Want: "!more columns"},
	{Why: "too deep", Text: strings.Repeat("<table><td>", 101), Want: "!nesting"},
}

func dump(t *testing.T, text string) (string, error) {
	book, err := Open(t.Context(), strings.NewReader(text), int64(len(text)))
	if err != nil {
		return "", err
	}
	return booktest.Dump(t, book)
}

func TestCells(t *testing.T) { booktest.Check(t, cases, dump) }

func TestOnlyPagesAreMarked(t *testing.T) {
	for text, want := range map[string]bool{
		"<?xml version='1.0'?>\n<!-- c --><!DOCTYPE HTML>": true,
		"<meta charset=utf-8>" + records:                   true,
		mimeStart:                                          true,
		"<table><row><id>1</id></row></table>":             false,
		"<feed><html>" + records + "</html></feed>":        false,
		"id,text\n1," + records:                            false,
	} {
		if Marks([]byte(text)) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func FuzzHTML(f *testing.F) {
	for _, c := range cases {
		f.Add(c.Text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got, _ := dump(t, text); !utf8.ValidString(got) {
			t.Fatalf("%q is not UTF-8", got)
		}
	})
}
