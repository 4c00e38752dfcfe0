package grid

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// GROMACS writes its tables as .xvg files, in which lines that start with @ are commands for the Grace plotter.

var (
	xvgStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\A(#.*\n|\s)*@[ \t]*(?i:title|subtitle|[xy]axis|type|version|with|view|legend|s\d+) `)
	})
	xvgCaption = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^@\s*(?:([xy])axis\s+label|s(\d+)\s+legend|legend\s+string\s+(\d+))\s+"(.*)"`)
	})
)

// isXVGComment reports whether a line of an .xvg file is a comment or a command.
func isXVGComment(line string) bool {
	return strings.HasPrefix(line, "@") || strings.HasPrefix(line, "#")
}

// nameByLegends names the first column after the x axis, and the others after their legends, or a lone one after the y axis.
func (g *Grid) nameByLegends(text string) {
	captions := map[string]string{} // The key is an axis, or the number of a series.
	for line := range strings.Lines(text) {
		if m := xvgCaption().FindStringSubmatch(line); m != nil {
			captions[m[1]+m[2]+m[3]] = strings.TrimSpace(m[4])
		} else if !isXVGComment(line) && strings.TrimSpace(line) != "" {
			break
		}
	}
	if g.Columns == 2 || g.Columns > 2 && g.Tallies[2].Numbers == 0 {
		captions["0"] = cmp.Or(captions["0"], captions["y"])
	}
	// With error bars a series has several columns, and then the legends do not line up with them.
	linedUp := captions[strconv.Itoa(g.Columns-2)] != "" || captions["1"] == ""
	g.Names = []string{cmp.Or(captions["x"], "x1")}
	for j := 1; j < g.Columns; j++ {
		name := captions[strconv.Itoa(j-1)]
		if name == "" || !linedUp {
			name = "x" + strconv.Itoa(j+1)
		}
		g.Names = append(g.Names, name)
	}
}
