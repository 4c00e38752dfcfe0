package grid

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func agreesWithStrconv(t interface{ Fatalf(string, ...any) }, s string) {
	v, length := scanDecimal(s, '.')
	if length == 0 {
		return
	}
	if want, err := strconv.ParseFloat(s[:length], 64); err != nil || math.Float64bits(v) != math.Float64bits(want) {
		t.Fatalf("%q: got %v for %q, strconv gives %v, %v", s, v, s[:length], want, err)
	}
}

func TestScanDecimalAgreesWithStrconv(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		agreesWithStrconv(rt, rapid.StringMatching(`-?[0-9]{1,12}(\.0{0,9}[0-9]{0,19})?([eE][+-]0?[0-2]?[0-9])?`).Draw(rt, "number"))
	})
	// Halfway between two floats, a last digit decides the rounding.
	for whole := uint64(1 << 52); whole < 1<<52+4; whole++ {
		for _, fraction := range []string{".499", ".5", ".500", ".501"} {
			s := strconv.FormatUint(whole, 10) + fraction
			if _, length := scanDecimal(s, '.'); length != len(s) {
				t.Errorf("%s is not scanned", s)
			}
			agreesWithStrconv(t, s)
		}
	}
}

func FuzzScanDecimal(f *testing.F) {
	for _, s := range []string{"0", "-0.0", "1.", "9999999999999999999", "0.000012345678901234567", "-1.234567890123456789e-01", "1e+", "1e-0000"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) { agreesWithStrconv(t, s) })
}

func TestNumbersAsPeopleWriteThem(t *testing.T) {
	for m, cases := range map[mark]map[string]float64{
		point: {
			"+1.5": 1.5, ".5": 0.5, "1E3": 1000, "1.5D+02": 150, "−2": -2, "１２.５": 12.5, "1,234": 1234, "1,234,567.5": 1234567.5,
			"1'234.5": 1234.5, "12,5": 12.5, "$1,200.50": 1200.5, "12 %": 12, "(2.5)": -2.5, "2.5-": -2.5, "-Inf": math.Inf(-1), "1e999": math.Inf(1),
		},
		comma:       {"1,234": 1.234, "1.234": 1234, "1.234,5": 1234.5, "1\u00a0234,5": 1234.5, "-1,5e-3": -0.0015, "0.125": 0.125, "1,5E+20": 1.5e20},
		unknownMark: {"1.234": 1.234, "0,234": 0.234, "1234,567": 1234.567},
	} {
		for cell, want := range cases {
			if v, k := m.parse(cell); k != number || v != want {
				t.Errorf("mark %d reads %q as %v (kind %d), want %v", m, cell, v, k, want)
			}
		}
	}
	for want, cells := range map[kind]string{
		text:      "1_2|31.01.2024|2024-01-31|12:30|1,2,3|1 2|(1)|(1,2)|1.5x|$|e5|0x10",
		missing:   "|NA|NaN|#N/A|n/a|null|None|-|?|#DIV/0!",
		ambiguous: "1,234",
	} {
		for cell := range strings.SplitSeq(cells, "|") {
			if v, k := unknownMark.parse(cell); k != want || !math.IsNaN(v) {
				t.Errorf("%q is %v of kind %d, want kind %d", cell, v, k, want)
			}
		}
	}
}
