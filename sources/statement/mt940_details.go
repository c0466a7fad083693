package statement

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/words"
)

// details is what the :86: of an entry says.
type details struct {
	reference, party, account, text string
	// whole is all of a field that has a structure, of which the others are only parts.
	whole string
}

// numberedStart is that of the German structure, 166?00...?20..., which other countries write with other marks.
var numberedStart = words.Pattern(`^(?:\d{3})?([?~^<>])\d\d`)

// sepaKeywords each start a part of a purpose, with a plus.
var sepaKeywords = []string{
	"EREF", "KREF", "MREF", "CRED", "DEBT", "COAM", "OAMT", "SVWZ", "ABWA", "ABWE", "IBAN", "BIC", "PURP",
}

// readDetails reads the lines of a :86:, for a payment that the account's holder made or else received.
func readDetails(lines []string, made bool) details {
	whole := strings.TrimSpace(strings.Join(lines, ""))
	if match := numberedStart().FindStringSubmatch(whole); match != nil {
		return numberedDetails(whole, match[1])
	}
	if code, _, _ := strings.Cut(strings.TrimPrefix(whole, "/"), "/"); isCode(code) && whole[0] == '/' {
		return codedDetails(whole, made)
	}
	const width = 65
	return details{text: unwrap(lines, func(i int) bool {
		length := utf8.RuneCountInString(lines[i])
		return length == width || i == 0 && length == width-len(":86:")
	})}
}

// numberedDetails reads subfields that each start with a mark and two digits.
func numberedDetails(whole, mark string) details {
	const width = 27
	d := details{whole: whole}
	var kind string
	var purpose, name strings.Builder
	for number, text := range subfields(whole, mark) {
		// A subfield that is not full ends at the end of a word.
		end := "\n"
		if utf8.RuneCountInString(text) >= width {
			end = ""
		}
		switch {
		case number == 0:
			kind = text
		case number >= 20 && number <= 29, number >= 60 && number <= 65:
			purpose.WriteString(text + end)
		case number == 31, number == 38:
			d.account = text
		case number == 32, number == 33:
			name.WriteString(text + end)
		}
	}
	d.party = oneLine(name.String())
	d.reference, d.text = sepaPurpose(purpose.String())
	d.text = cmp.Or(d.text, strings.TrimSpace(kind))
	return d
}

// nonSwiftDetails reads an :NS:, whose lines start with 01 to 14 for the purpose, and 15 or 16 for the name.
func nonSwiftDetails(lines []string) details {
	var purpose, name []string
	for _, line := range lines {
		if len(line) < 2 || !allDigits(line[:2]) {
			continue
		}
		if number := twoDigits(line); number <= 14 {
			purpose = append(purpose, line[2:])
		} else if number <= 16 {
			name = append(name, line[2:])
		}
	}
	return details{text: oneLine(strings.Join(purpose, " ")), party: oneLine(strings.Join(name, ""))}
}

// subfields yields the number and the text of each. A mark that no two digits follow is text.
func subfields(whole, mark string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number, start := -1, 0
		for at := 0; at+2 < len(whole); at++ {
			if whole[at] != mark[0] || !allDigits(whole[at+1:at+3]) {
				continue
			}
			if !yield(number, whole[start:at]) {
				return
			}
			number, start = twoDigits(whole[at+1:]), at+3
		}
		yield(number, whole[start:])
	}
}

// sepaPurpose divides a purpose such as EREF+123 SVWZ+Rent into the payer's reference and the free text.
func sepaPurpose(purpose string) (reference, text string) {
	var free []string
	var endToEnd, customer, keyword string
	take := func(value string) {
		if keyword == "" || keyword == "SVWZ" {
			free = append(free, value)
			return
		}
		value, rest, _ := strings.Cut(value, "\n")
		free = append(free, rest)
		switch keyword {
		case "EREF":
			endToEnd = given(value)
		case "KREF":
			customer = given(value)
		}
	}
	start := 0
	for at := range len(purpose) {
		if purpose[at] != '+' {
			continue
		}
		for _, next := range sepaKeywords {
			if value, found := strings.CutSuffix(purpose[start:at], next); found {
				take(value)
				keyword, start = next, at+1
				break
			}
		}
	}
	take(purpose[start:])
	return cmp.Or(endToEnd, customer), oneLine(strings.Join(free, " "))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// isCode reports whether a word starts a subfield of the Dutch or SWIFT's structure, as in /NAME/.
func isCode(word string) bool {
	switch word {
	case "TRTP", "IBAN", "BBAN", "BIC", "NAME", "REMI", "EREF", "PREF", "IREF", "MARF", "CSID", "CNTP", "ORDP", "BENM",
		"ADDR", "RTRN", "PURP", "ULTC", "ULTD", "ULTB", "ID", "ISDT", "ACCW", "ACNO", "BAI", "OCMT", "CHGS", "EXCH",
		"SWOC", "NRTX", "SVCL", "TRCD", "PT", "PY":
		return true
	}
	return false
}

// codedDetails reads subfields that each start with a code between slashes.
func codedDetails(whole string, made bool) details {
	parts := map[string][]string{}
	var code, owner string
	for word := range strings.SplitSeq(whole, "/") {
		switch {
		case !isCode(word):
			parts[code] = append(parts[code], word)
		case word == "NAME":
			code = owner + word
		case word == "ORDP", word == "BENM", strings.HasPrefix(word, "ULT"):
			code, owner = word, word
		default:
			code = word
		}
	}
	value := func(code string) string { return strings.Trim(strings.Join(parts[code], "/"), "/ ") }
	// CNTP has an account, a bank, a name and a town.
	counterparty := slices.Concat(parts["CNTP"], []string{"", "", ""})
	other := "ORDP"
	if made {
		other = "BENM"
	}
	text := value("REMI")
	for _, kind := range []string{"USTD//", "STRD/CUR/", "STRD/ISO/", "CDTRREFTP//CD/SCOR/ISSR/CUR/CDTRREF/"} {
		text = strings.TrimPrefix(text, kind)
	}
	return details{
		reference: cmp.Or(given(value("EREF")), value("PREF")),
		party:     cmp.Or(strings.TrimSpace(counterparty[2]), value(other+"NAME"), value("NAME"), value(other)),
		account:   cmp.Or(counterparty[0], value("IBAN"), value("BBAN"), value("ACNO")),
		text:      cmp.Or(text, value("PY"), value("TRTP"), value("BAI"), whole),
		whole:     whole,
	}
}
