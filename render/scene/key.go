package scene

import (
	"image/color"
	"slices"
)

// Key is a legend's entry for something other than the rows' own colours.
type Key struct {
	Name  string
	Color color.NRGBA
	Shape Shape
}

// Keys explains the lines, marks, added rows and greyed rows of some scenes, each name once.
func Keys(scenes ...Scene) (keys []Key) {
	add := func(drawn bool, key Key) {
		if drawn && key.Name != "" && !slices.ContainsFunc(keys, func(k Key) bool { return k.Name == key.Name }) {
			key.Color.A = 0xff
			keys = append(keys, key)
		}
	}
	for _, s := range scenes {
		for _, mark := range s.Marks {
			add(true, Key{mark.Name, mark.Color, mark.Shape})
		}
		for _, lines := range s.Lines {
			add(len(lines.Edges) > 0, Key{lines.Name, lines.Color, Line})
		}
		add(s.Added != nil, Key{"new rows", s.Ink(1), Diamond})
		add(s.Selection != nil && s.Selection.Len() < s.Cloud.Len(), Key{"other rows", s.Ink(GreyInk), Dot})
	}
	return keys
}

// Outline returns the strokes that draw a shape of radius 1 around the origin. Ring and Dot have none: they are circles.
func (s Shape) Outline() [][][2]float32 {
	switch s {
	case Cross:
		return [][][2]float32{{{-0.7, -0.7}, {0.7, 0.7}}, {{-0.7, 0.7}, {0.7, -0.7}}}
	case Diamond:
		return [][][2]float32{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 0}}}
	case Line:
		return [][][2]float32{{{-1.3, 0}, {1.3, 0}}}
	default:
		return nil
	}
}
