package grid

import (
	"regexp"
	"strings"
	"sync"
)

var (
	datePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\d[-/:]\d|\d\.\d+\.\d|\d[年月]|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Mon|Tue|Wed|Thu|Fri|Sat|Sun)`)
	})
	fractionPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?(\d* +\d+/\d+|\d+/\d+)$`) })
)

// lookedLikeDate is how the release that wrote version 1 projects told a date: by the text that Excel shows.
func lookedLikeDate(shown, stored string, from1904 bool) bool {
	const firstLikelyDay = 1000 // Below it, 1/5 is a fraction and not a day in 1900.
	if v, _ := point.parse(stored); shown == stored || v < firstLikelyDay && fractionPattern().MatchString(shown) {
		return false
	}
	return datePattern().MatchString(shown) || strings.HasPrefix(spell(stored, showsDate, from1904), shown+"-")
}
