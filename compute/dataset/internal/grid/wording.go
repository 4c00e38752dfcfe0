package grid

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Quote shows the start of a user's text in a message.
func Quote(text string) string {
	const most = 40
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return fmt.Sprintf("%q", text)
}

// List joins names for a message, and shortens more than most of them.
func List(names []string, most int) string {
	shown := slices.Clone(names)
	if len(names) > most {
		shown = append(shown[:3], "…", names[len(names)-1])
	}
	for i, name := range shown {
		if quoted := Quote(name); quoted != `"`+name+`"` || strings.Contains(name, ",") {
			shown[i] = quoted
		}
	}
	return strings.Join(shown, ", ")
}

// AppendNumber appends the shortest text that reads back as v, and nothing for NaN.
func AppendNumber(dst []byte, v float64) []byte {
	switch {
	case math.IsNaN(v):
		return dst
	case v == math.Trunc(v) && math.Abs(v) < 1e15:
		return strconv.AppendInt(dst, int64(v), 10)
	}
	return strconv.AppendFloat(dst, v, 'g', -1, 64)
}
