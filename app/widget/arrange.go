package widget

import (
	"image"
	"image/color"
	"math"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"

	"github.com/unroll-app/unroll/app/theme"
)

// Row sets children side by side, a tight gap apart and centred on one line. It skips nil ones.
func Row(children ...layout.Widget) layout.Widget {
	return Line(theme.Tight, -1, children...)
}

// Spread is a row whose first child takes the width that the others leave.
func Spread(children ...layout.Widget) layout.Widget { return Line(theme.Tight, 0, children...) }

// Line is a row with the given gap, in which child number fill, if any, takes the spare width.
func Line(gap unit.Dp, fill int, children ...layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min.Y = 0
		return layout.Flex{Alignment: layout.Middle, Gap: gtx.Dp(gap)}.Layout(gtx, flexChildren(fill, children)...)
	}
}

// Column stacks children, a tight gap apart, each as wide as the column must be. It skips nil ones.
func Column(children ...layout.Widget) layout.Widget { return Stack(theme.Tight, -1, children...) }

// Stack is a column with the given gap, in which child number fill, if any, takes the spare height.
func Stack(gap unit.Dp, fill int, children ...layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min.Y = 0
		return layout.Flex{Axis: layout.Vertical, Gap: gtx.Dp(gap)}.Layout(gtx, flexChildren(fill, children)...)
	}
}

func flexChildren(fill int, children []layout.Widget) []layout.FlexChild {
	flex := make([]layout.FlexChild, 0, len(children))
	for i, child := range children {
		if child != nil && i == fill {
			flex = append(flex, layout.Flexed(1, child))
		} else if child != nil {
			flex = append(flex, layout.Rigid(child))
		}
	}
	return flex
}

// Even sets children side by side in equal widths.
func Even(gap unit.Dp, children ...layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		flex := make([]layout.FlexChild, len(children))
		for i, child := range children {
			flex[i] = layout.Flexed(1, child)
		}
		return layout.Flex{Gap: gtx.Dp(gap)}.Layout(gtx, flex...)
	}
}

// Wrapped sets children side by side, and starts a new line when one is full.
func Wrapped(gap unit.Dp, children ...layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		var at, size image.Point
		for _, child := range children {
			drawing, extent := Measure(gtx, child)
			if at.X > 0 && at.X+extent.X > gtx.Constraints.Max.X {
				at = image.Pt(0, size.Y+gtx.Dp(2))
			}
			Place(gtx, at, drawing)
			size = image.Pt(max(size.X, at.X+extent.X), max(size.Y, at.Y+extent.Y))
			at.X += extent.X + gtx.Dp(gap)
		}
		return layout.Dimensions{Size: size}
	}
}

// Pad leaves a margin at the sides of w, and another above and below.
func Pad(x, y unit.Dp, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		return layout.Inset{Left: x, Right: x, Top: y, Bottom: y}.Layout(gtx, w)
	}
}

// Sized gives w an exact width and height, as far as there is room. Zero leaves one as it is.
func Sized(width, height unit.Dp, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		c := &gtx.Constraints
		if width > 0 {
			c.Max.X = min(c.Max.X, gtx.Dp(width))
			c.Min.X = c.Max.X
		}
		if height > 0 {
			c.Max.Y = min(c.Max.Y, gtx.Dp(height))
			c.Min.Y = c.Max.Y
		}
		return layout.Dimensions{Size: c.Constrain(w(gtx).Size)}
	}
}

// Align puts w, at its own size, at one side or the centre of the least space that it was offered.
func Align(side layout.Direction, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions { return side.Layout(gtx, w) }
}

// Middle centres w vertically, and passes on the width.
func Middle(w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		height := gtx.Constraints.Min.Y
		gtx.Constraints.Min.Y = 0
		drawing, size := record(gtx, w)
		Place(gtx, image.Pt(0, max(0, height-size.Y)/2), drawing)
		return layout.Dimensions{Size: image.Pt(size.X, max(height, size.Y))}
	}
}

// Blank draws nothing, in the least space allowed.
func Blank(gtx layout.Context) layout.Dimensions { return layout.Dimensions{Size: gtx.Constraints.Min} }

// If returns w if the condition holds, and otherwise nil, which rows and columns skip.
func If(condition bool, w layout.Widget) layout.Widget {
	if !condition {
		return nil
	}
	return w
}

// IfFits shows w whole or, if it is too wide, not at all: half a number is worse than none.
func IfFits(w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		roomy := gtx
		roomy.Constraints.Max.X = math.MaxInt16
		drawing, size := Measure(roomy, w)
		if size.X > gtx.Constraints.Max.X {
			return Blank(gtx)
		}
		drawing.Add(gtx.Ops)
		return layout.Dimensions{Size: gtx.Constraints.Constrain(size)}
	}
}

// Measure records w at its own size, to be drawn by Place.
func Measure(gtx layout.Context, w layout.Widget) (op.CallOp, image.Point) {
	gtx.Constraints.Min = image.Point{}
	return record(gtx, w)
}

func record(gtx layout.Context, w layout.Widget) (op.CallOp, image.Point) {
	recording := op.Record(gtx.Ops)
	size := w(gtx).Size
	return recording.Stop(), size
}

// Place draws a recording with its corner at a point.
func Place(gtx layout.Context, at image.Point, drawing op.CallOp) {
	defer op.Offset(at).Push(gtx.Ops).Pop()
	drawing.Add(gtx.Ops)
}

// Within lays out w to fill a rectangle.
func Within(gtx layout.Context, r image.Rectangle, w layout.Widget) {
	defer op.Offset(r.Min).Push(gtx.Ops).Pop()
	gtx.Constraints = layout.Exact(image.Pt(max(0, r.Dx()), max(0, r.Dy())))
	w(gtx)
}

// Flanked sets middle between two side panels, either of which may be nil, with lines of a colour between them.
func Flanked(line color.NRGBA, left, middle, right layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		size := gtx.Constraints.Max
		rest := image.Rectangle{Max: size}
		thickness := max(1, gtx.Dp(1))
		if left != nil {
			rest.Min.X = gtx.Dp(theme.LeftPanel) + thickness
			Within(gtx, image.Rect(0, 0, rest.Min.X-thickness, size.Y), left)
			Fill(gtx, image.Rect(rest.Min.X-thickness, 0, rest.Min.X, size.Y), line)
		}
		if right != nil {
			rest.Max.X -= gtx.Dp(theme.RightPanel) + thickness
			Within(gtx, image.Rect(rest.Max.X+thickness, 0, size.X, size.Y), right)
			Fill(gtx, image.Rect(rest.Max.X, 0, rest.Max.X+thickness, size.Y), line)
		}
		Within(gtx, rest, middle)
		return layout.Dimensions{Size: size}
	}
}
