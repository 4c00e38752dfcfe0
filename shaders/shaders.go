// Package shaders holds the program's GLSL, one kernel or stage to a file.
//
// NAME.comp.glsl, NAME.vert.glsl and NAME.frag.glsl are whole stages and open
// with their #version line. Any other .glsl file is a part that they include.
package shaders

import (
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"
)

//go:embed *.glsl
var files embed.FS

// Defines gives values to a shader's macros.
type Defines map[string]int

// Source returns the text of a stage such as "points.vert", with the defines
// after its #version line and each line `#include "part.glsl"` expanded.
func Source(stage string, defines Defines) (string, error) {
	text, err := expand(stage + ".glsl")
	if err != nil {
		return "", err
	}
	version, body, _ := strings.Cut(text, "\n")
	lines := []string{version}
	for _, name := range slices.Sorted(maps.Keys(defines)) {
		lines = append(lines, fmt.Sprintf("#define %s %d", name, defines[name]))
	}
	return strings.Join(append(lines, body), "\n"), nil
}

func expand(file string) (string, error) {
	text, err := files.ReadFile(file)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	for line := range strings.Lines(string(text)) {
		if part, ok := strings.CutPrefix(strings.TrimSpace(line), "#include "); ok {
			if line, err = expand(strings.Trim(part, `"`)); err != nil {
				return "", err
			}
		}
		out.WriteString(line)
	}
	return out.String(), nil
}
