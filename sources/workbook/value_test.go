package workbook

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/table"
)

func TestNumbersAreMinimalPlainDecimals(t *testing.T) {
	for literal, want := range map[string]string{
		"0":     "0",
		"-0":    "0",
		"-0.00": "0",
		"100":   "100",
		"1.50":  "1.5",
		"10.0":  "10",
		"5.":    "5",
		".5":    "0.5",
		"+007":  "7",
		"-0.25": "-0.25", "1E-7": "0.0000001", "1.5e3": "1500",
		"4.3499999999999996":     "4.35",
		"0.30000000000000004":    "0.3",
		"0.99999999999999989":    "1",
		"123456789012.3456":      "123456789012.346",
		"0.000123456789012345":   "0.000123456789012345",
		"12345678901234567890":   "12345678901234567890",
		"9007199254740993.0":     "9007199254740993",
		"9.9999999999999992E+22": "100000000000000000000000", "1.234567890123456E+15": "1234567890123456",
	} {
		if got, ok := AppendNumber(nil, []byte(literal)); string(got) != want || !ok {
			t.Errorf("%s: got %s, want %s", literal, got, want)
		}
	}
}

func TestFloatsAreRoundedAsStrconvRoundsThem(t *testing.T) {
	check := func(f float64) {
		shown := f
		if f != math.Trunc(f) {
			shown, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'e', significant-1, 64), 64)
		}
		if got, want := AppendFloat(nil, f), strconv.FormatFloat(shown, 'f', -1, 64); string(got) != want {
			t.Fatalf("%v: got %s, want %s", f, got, want)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for power := -10; power <= 17; power++ {
		scale := math.Pow10(power)
		above, below := scale, scale
		for range 2000 {
			check(above)
			check(-below)
			above, below = math.Nextafter(above, math.Inf(1)), math.Nextafter(below, 0)
			check(random.Float64() * scale)
			check(float64(1+random.IntN(1e6)) / scale)
			check(math.Floor(random.Float64()*scale) + 1/float64(int(2)<<random.IntN(20))) // some are exact ties
		}
	}
}

func TestNumbersDoNotDependOnHowAWriterSpellsThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		digits := rapid.Int64Range(-1e15, 1e15).Draw(t, "digits")
		scale := rapid.SampledFrom([]float64{1, 3, 100, 1e9, 1e20}).Draw(t, "scale")
		f := float64(digits) / scale
		short, _ := AppendNumber(nil, strconv.AppendFloat(nil, f, 'f', -1, 64))
		long, _ := AppendNumber(nil, strconv.AppendFloat(nil, f, 'E', 16, 64))
		if !bytes.Equal(short, long) {
			t.Fatalf("%s and %s", short, long)
		}
	})
}

func TestShortCutsAgreeWithTheFullReading(t *testing.T) {
	pieces := []string{"", "", "-", ".", "0", "0", "5", "17", "9999999", "1234", "e", "+", " ", ","}
	random := rand.New(rand.NewPCG(3, 4))
	taken := 0
	for range 200_000 {
		literal := make([]byte, 0, 64)
		for range 1 + random.IntN(6) {
			literal = append(literal, pieces[random.IntN(len(pieces))]...)
		}
		copy(literal[len(literal):cap(literal)], "7.<") // what follows a value is no part of it
		if table.IsShortestNumber(literal) {
			taken++
			if number, ok := AppendNumber(nil, literal); !ok || !bytes.Equal(number, literal) {
				t.Fatalf("%q is taken as it stands, and is %q", literal, number)
			}
		}
		got, ok := parseFloat(literal)
		if want, err := strconv.ParseFloat(string(literal), 64); ok != (err == nil) || ok && got != want {
			t.Fatalf("%q: got %v, %v; want %v, %v", literal, got, ok, want, err)
		}
	}
	if taken < 10_000 {
		t.Errorf("only %d were taken as they stand", taken)
	}
}

func TestSerials(t *testing.T) {
	for _, c := range []struct {
		serial   string
		shows    Display
		from1904 bool
		want     string // empty if it stays a number
	}{
		{"45366", AsDate, false, "2024-03-15"},
		{"45366.291666666664", AsDate, false, "2024-03-15T07:00:00"},
		{"45366.99999999999", AsDate, false, "2024-03-16"},
		{"45366.000001423611", AsTime, false, "2024-03-15T00:00:00.123"},
		{"0.42372685185185183", AsTime, false, "10:10:10"},
		{"1.5", AsElapsed, false, "36:00:00"},
		{"10", AsElapsed, true, "240:00:00"},
		{"1.5", AsDate, false, "1900-01-01T12:00:00"},
		{"59", AsDate, false, "1900-02-28"},
		{"60", AsDate, false, ""},
		{"61", AsDate, false, "1900-03-01"},
		{"0", AsDate, false, ""},
		{"0", AsDate, true, "1904-01-01"},
		{"43904", AsDate, true, "2024-03-15"},
		{"2958465", AsDate, false, "9999-12-31"},
		{"2958466", AsDate, false, ""},
		{"2958465", AsDate, true, ""},
		{"-1", AsDate, false, ""},
	} {
		if got, _ := AppendSerial(nil, []byte(c.serial), c.shows, c.from1904); string(got) != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestWhatFormatsShow(t *testing.T) {
	for want, codes := range map[Display][]string{
		AsNumber: {
			"0.00", "@", `#,##0 "days"`, `0\d`, "0.00 USD", "[Red]0.0", "0.00E+00", `General"h"`, "[$-409]General",
			`_-* #,##0_-`, `"Yes";;"No"`, "[Magenta]General",
		},
		AsDate:    {"yyyy-mm-dd", "DD/MM/YYYY hh:mm:ss.000", "mmm", "[$-F800]dddd", "d-mmm;@", builtIn[27], builtIn[71]},
		AsTime:    {"h:mm AM/PM", "mm:ss.0", "[$-F400]h:mm:ss", `h"d"`, builtIn[33]},
		AsElapsed: {"[h]:mm", "[MM]:SS", "[s].00"},
	} {
		for _, code := range codes {
			if got := displayOf(code); got != want {
				t.Errorf("%s: got %d, want %d", code, got, want)
			}
		}
	}
}
