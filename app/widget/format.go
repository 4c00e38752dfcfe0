package widget

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// Format writes a number with about three significant digits, and a dash for NaN.
func Format(v float64) string {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return "–"
	case size >= 100 && size < 1e7:
		return strconv.FormatFloat(v, 'f', 0, 64)
	default:
		return strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(v, 'g', 3, 64))
	}
}

// Count writes a whole number with commas between its thousands.
func Count(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return Count(n/1000) + "," + strconv.Itoa(1000 + n%1000)[1:]
}

// Duration writes a time in milliseconds or seconds.
func Duration(d time.Duration) string {
	if ms := d.Seconds() * 1000; ms < 9.95 {
		return strconv.FormatFloat(ms, 'f', 1, 64) + " ms"
	} else if ms < 999.5 {
		return strconv.FormatFloat(ms, 'f', 0, 64) + " ms"
	}
	return strconv.FormatFloat(d.Seconds(), 'f', 1, 64) + " s"
}

// Sentence starts a message or a help text with a capital letter, unless it starts with a name or a symbol.
func Sentence(s string) string {
	word, _, _ := strings.Cut(s, " ")
	if len(word) < 2 && word != "a" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") != "" || strings.ContainsAny(word, "._/-") {
		return s
	}
	return strings.ToUpper(s[:1]) + s[1:]
}
