package widget

import (
	"slices"
	"strings"
)

// longList is the number of lines from which a list can be searched by typing.
const longList = 20

// Matches returns the numbers of those of n names that contain a query, whatever the case. Whole matches
// come first and then beginnings, so that "CD4" leads "CD40" and "ABCD4". An empty query matches all.
func Matches(query string, n int, name func(i int) string) []int {
	query = strings.ToLower(strings.TrimSpace(query))
	var whole, beginning, part []int
	for i := range n {
		switch text := strings.ToLower(name(i)); {
		case text == query || query == "":
			whole = append(whole, i)
		case strings.HasPrefix(text, query):
			beginning = append(beginning, i)
		case strings.Contains(text, query):
			part = append(part, i)
		}
	}
	return slices.Concat(whole, beginning, part)
}
