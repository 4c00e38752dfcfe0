package widget

import (
	"image"
	"image/color"

	"gioui.org/io/event"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	gio "gioui.org/widget"

	"github.com/unroll-app/unroll/app/theme"
)

// List scrolls through n items, and builds only those that show.
func (u *UI) List(id ID, n int, item func(i int) layout.Widget) layout.Widget {
	return u.list(id, n, -1, item)
}

// list is a List that scrolls just far enough to reveal an item, unless that is −1.
func (u *UI) list(id ID, n, reveal int, item func(i int) layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		list := State[scroller](u, id)
		list.Axis = layout.Vertical
		if p := list.Position; reveal >= 0 && reveal <= p.First {
			list.ScrollTo(reveal)
		} else if whole := p.Count - 2; whole > 0 && reveal > p.First+whole {
			list.ScrollTo(reveal - whole)
		}
		// The wheel is read here, since Gio's own list moves only twenty pixels a notch on X11.
		for e := range Pointer(gtx, pointer.Filter{Target: list, Kinds: pointer.Scroll, ScrollY: list.reach}) {
			list.Position.Offset += int(u.Notches(e) * float64(gtx.Dp(3*theme.Row)))
		}
		gtx.Constraints.Min.X = gtx.Constraints.Max.X
		source := gtx.Source
		drawing, size := record(gtx.Disabled(), func(gtx layout.Context) layout.Dimensions {
			return list.Layout(gtx, n, func(gtx layout.Context, i int) layout.Dimensions {
				gtx.Source = source
				return item(i)(gtx)
			})
		})
		defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
		event.Op(gtx.Ops, list)
		drawing.Add(gtx.Ops)
		p := list.Position
		if list.reach = (pointer.ScrollRange{}); p.Length > size.Y && (p.First > 0 || p.Offset > 0 || p.BeforeEnd) {
			list.reach = AnyScroll
			list.drawBar(gtx, u, n, size)
		}
		return layout.Dimensions{Size: size}
	}
}

type scroller struct {
	gio.List
	// reach is empty while the whole list shows, which leaves the wheel to an outer list.
	reach pointer.ScrollRange
}

// AnyScroll lets a pointer filter take all that the wheel gives.
var AnyScroll = pointer.ScrollRange{Min: -1 << 20, Max: 1 << 20}

// Scroll is a column, with no gaps, that scrolls if it is too tall. It skips nil children.
func (u *UI) Scroll(id ID, children ...layout.Widget) layout.Widget {
	// As one item, its length is exact and controls out of sight keep their state.
	return u.List(id, 1, func(int) layout.Widget { return Stack(0, -1, children...) })
}

func (list *scroller) drawBar(gtx layout.Context, u *UI, n int, size image.Point) {
	p := list.Position
	shown := float32(size.Y) / float32(p.Length)
	start := min(float32(p.First)/float32(n)+float32(p.Offset)/float32(p.Length), 1-shown)
	track := image.Pt(gtx.Dp(theme.Gap), size.Y)
	gtx.Constraints = layout.Exact(track)
	list.Update(gtx, layout.Vertical, start, start+shown)
	if distance := list.ScrollDistance(); distance != 0 {
		list.ScrollBy(distance * float32(n))
		gtx.Execute(op.InvalidateCmd{})
	}
	length := max(int(shown*float32(size.Y)), gtx.Dp(theme.Row))
	top := int(start / (1 - shown) * float32(size.Y-length))
	thumb := image.Rect(0, top, track.X, top+length)

	defer op.Offset(image.Pt(size.X-track.X, 0)).Push(gtx.Ops).Pop()
	defer clip.Rect{Max: track}.Push(gtx.Ops).Pop()
	list.AddDrag(gtx.Ops)
	defer clip.Rect(thumb).Push(gtx.Ops).Pop()
	list.AddIndicator(gtx.Ops)
	ink := u.Outline
	if list.IndicatorHovered() || list.Scrollbar.Dragging() {
		ink = u.Muted
	}
	rounded(gtx, thumb.Inset(gtx.Dp(2)), gtx.Dp(2), ink, color.NRGBA{})
}
