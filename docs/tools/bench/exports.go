package main

import (
	"archive/zip"
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/output"
)

// These are written as banks, ERPs and office programs write them. No peer is timed on them.
var (
	titledCSV = framed(".csv", "Trades of the desk\nAs of 2024-12-31\n\n", plainCSV.write, "\nEnd of report\n")

	// The second source has currency signs, and both have percentages.
	moneyCSV = respelled(func(row []string, source int) {
		row[9] += "%"
		if source > 0 {
			row[7] = "$" + row[7]
			row[8] += " EUR"
		}
	})
	// The second source is in the local time of Tokyo, with another word for true.
	zonedCSV = respelled(func(row []string, source int) {
		row[1] += []string{"T03:00:00Z", " 12:00:00"}[source]
		row[10] = [2][2]string{{"t", "f"}, {"1", "0"}}[source][len(row[10])%2]
	})
	fixedWidth = file{extension: ".dat", write: lines(false, func(w *bufio.Writer, _, row []string) {
		for _, text := range row {
			fmt.Fprintf(w, "%-*s", fixedField, text)
		}
		w.WriteByte('\n')
	})}
	callsJSON = file{extension: ".jsonl", write: lines(false, func(w *bufio.Writer, _, row []string) {
		fmt.Fprintf(w, `{"trade_id":%q,"isin":%q,"quantity":%s,`, row[0], row[2], row[6])
		fmt.Fprintf(w, `"call":[{"date":%q,"price":%s},{"date":"2031-01-15","price":%s}]}`+"\n", row[1], row[7], row[9])
	})}
	arrayJSON = file{extension: ".json", write: as(output.JSON)}

	page    = framed(".html", "<html><body><table>", marked("<tr>", "</tr>", htmlCell), "</table></body></html>\n")
	archive = framed(".mht", archiveStart, page.write, "\r\n--cut--\r\n")

	spreadsheetML = framed(".xml", spreadsheetMLStart, marked("<Row>", "</Row>", spreadsheetMLCell),
		"</Table></Worksheet></Workbook>\n")
	flatODS = openDocument("document")
	ods     = file{extension: ".ods", write: zippedODS}
)

const (
	fixedField = 28

	archiveStart = "MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=cut\r\n\r\n" +
		"--cut\r\nContent-Type: text/html; charset=utf-8\r\n\r\n"
	spreadsheetMLStart = `<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" ` +
		`xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet ss:Name="trades"><Table>`
	odsType = "application/vnd.oasis.opendocument.spreadsheet"
)

// framed puts text before and after what write produces.
func framed(extension, start string, write func(io.Writer, shape, int) error, end string) file {
	return file{extension: extension, write: func(w io.Writer, s shape, source int) error {
		_, errStart := io.WriteString(w, start)
		err := write(w, s, source)
		_, errEnd := io.WriteString(w, end)
		return errors.Join(errStart, err, errEnd)
	}}
}

func respelled(change func(row []string, source int)) file {
	return file{extension: ".csv", write: func(w io.Writer, s shape, source int) error {
		return lines(true, func(w *bufio.Writer, header, row []string) {
			if isHeader := &row[0] == &header[0]; !isHeader {
				change(row, source)
			}
			w.WriteString(strings.Join(row, ";") + "\n")
		})(w, s, source)
	}}
}

// marked writes the header and the rows as markup.
func marked(start, end string, cell func(text string, isNumber bool) string) func(io.Writer, shape, int) error {
	return lines(true, func(w *bufio.Writer, header, row []string) {
		w.WriteString(start)
		for c, text := range row {
			w.WriteString(cell(html.EscapeString(text), c >= 6 && c <= 9 && text != header[c]))
		}
		w.WriteString(end + "\n")
	})
}

func htmlCell(text string, _ bool) string { return "<td>" + text + "</td>" }

func spreadsheetMLCell(text string, isNumber bool) string {
	if isNumber {
		return `<Cell><Data ss:Type="Number">` + text + "</Data></Cell>"
	}
	return `<Cell><Data ss:Type="String">` + text + "</Data></Cell>"
}

func odsCell(text string, isNumber bool) string {
	kind := `"string"`
	if isNumber {
		kind = `"float" office:value="` + text + `"`
	}
	return "<table:table-cell office:value-type=" + kind + "><text:p>" + text + "</text:p></table:table-cell>"
}

func openDocument(root string) file {
	start := `<?xml version="1.0"?><office:` + root + ` office:mimetype="` + odsType + `"`
	for _, name := range []string{"office", "table", "text"} {
		start += fmt.Sprintf(` xmlns:%s="urn:oasis:names:tc:opendocument:xmlns:%[1]s:1.0"`, name)
	}
	start += `><office:body><office:spreadsheet><table:table table:name="trades">`
	end := "</table:table></office:spreadsheet></office:body></office:" + root + ">\n"
	return framed(".fods", start, marked("<table:table-row>", "</table:table-row>", odsCell), end)
}

func zippedODS(w io.Writer, s shape, source int) error {
	packed := zip.NewWriter(w)
	kind, err := packed.CreateHeader(&zip.FileHeader{Name: "mimetype"})
	if err != nil {
		return err
	}
	if _, err := io.WriteString(kind, odsType); err != nil {
		return err
	}
	content, err := packed.Create("content.xml")
	if err != nil {
		return err
	}
	err = openDocument("document-content").write(content, s, source)
	return errors.Join(err, packed.Close())
}

// manySheets has a sheet for each of a shape's tables.
var manySheets = file{extension: ".xlsx", write: func(w io.Writer, s shape, source int) error {
	return output.WriteWorkbook(context.Background(), w, "trades", func(b *output.Workbook) error {
		for n := range s.tables {
			t := s.table(source)
			t.Name = "desk " + strconv.Itoa(n)
			if err := b.AddTable(context.Background(), t, 0); err != nil {
				return err
			}
		}
		return nil
	})
}}

// In a bank statement, a trade's id is the reference and its quantity is the amount.
var (
	camt = statement(".xml", `<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08"><BkToCstmrStmt>`+
		`<Stmt><Id>1</Id><Acct><Id><IBAN>DE02</IBAN></Id></Acct><Bal><Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp>`+
		`<Amt Ccy="EUR">{total}</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2024-03-01</Dt></Dt></Bal>`,
		`<Ntry><Amt Ccy="EUR">%[2]s</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts>`+
			`<BookgDt><Dt>2024-03-01</Dt></BookgDt><NtryDtls><TxDtls><Refs><EndToEndId>%[1]s</EndToEndId></Refs>`+
			"<RmtInf><Ustrd>%[3]s</Ustrd></RmtInf></TxDtls></NtryDtls></Ntry>\n",
		"</Stmt></BkToCstmrStmt></Document>\n")
	mt940 = statement(".sta", ":20:1\n:25:DE02\n:28C:1/1\n:60F:C240229EUR0,\n",
		":61:2403010301C%[2]s,NTRF%[1]s\n:86:%[3]s\n", ":62F:C240301EUR{total},\n")
	bai2 = statement(".bai", "01,BANK,CLIENT,240302,0600,1,,,2/\n02,CLIENT,BANK,1,240301,,EUR,2/\n03,DE02,,010,0,,/\n",
		"16,195,%[2]s,,,%[1]s,%[3]s\n", "49,{total},{2}/\n98,{total},1,{4}/\n99,{total},1,{6}/\n")
	ofx = statement(".ofx", "OFXHEADER:100\nDATA:OFXSGML\n\n<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>EUR\n"+
		"<BANKACCTFROM><ACCTID>DE02</BANKACCTFROM><BANKTRANLIST>\n",
		"<STMTTRN><TRNTYPE>CREDIT<DTPOSTED>20240301<TRNAMT>%[2]s<FITID>%[1]s<REFNUM>%[1]s<MEMO>%[3]s</STMTTRN>\n",
		"</BANKTRANLIST></STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>\n")
)

// statement fills in {total}, and for {N} the number of entries and N more.
func statement(extension, start, entry, end string) file {
	return file{extension: extension, write: func(w io.Writer, s shape, source int) error {
		total := 0
		errTotal := s.each(source, func(row []string) error {
			amount, err := strconv.Atoi(row[6])
			total += amount
			return err
		})
		figures := strings.NewReplacer("{total}", strconv.Itoa(total),
			"{2}", strconv.Itoa(s.rows+2), "{4}", strconv.Itoa(s.rows+4), "{6}", strconv.Itoa(s.rows+6))
		entries := lines(false, func(w *bufio.Writer, _, row []string) {
			fmt.Fprintf(w, entry, row[0], row[6], "Payment for "+row[2])
		})
		err := framed(extension, figures.Replace(start), entries, figures.Replace(end)).write(w, s, source)
		return cmp.Or(errTotal, err)
	}}
}
