package widget

import (
	"image"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/pointer"
	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"

	"github.com/unroll-app/unroll/app/theme"
)

const tipDelay = 500 * time.Millisecond

type tooltip struct {
	// wanted is the tip of what lies under the pointer in this frame. An eager one shows with no delay.
	wanted    string
	eager     bool
	text      string
	since     time.Time
	dismissed bool
}

type hover struct{ inside bool }

// update follows the pointer in and out of the area that h was last added to.
func (h *hover) update(gtx layout.Context) bool {
	for e := range Pointer(gtx, pointer.Filter{Target: h, Kinds: pointer.Enter | pointer.Leave | pointer.Cancel}) {
		h.inside = e.Kind == pointer.Enter
	}
	return h.inside
}

// Tip explains w when the pointer rests on it.
func (u *UI) Tip(tip string, w layout.Widget) layout.Widget { return u.described("tip", "", tip, w) }

// described gives w a tooltip, and a name by which screen readers and tests find it.
func (u *UI) described(id ID, name, tip string, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		h := State[hover](u, id)
		if h.update(gtx) && tip != "" {
			u.tip.wanted = tip
			u.tip.eager = false
		}
		drawing, size := record(gtx, w)
		defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
		semantic.LabelOp(name).Add(gtx.Ops)
		semantic.DescriptionOp(tip).Add(gtx.Ops)
		// Gio drops the description of an area that listens for hovering alone.
		defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
		event.Op(gtx.Ops, h)
		drawing.Add(gtx.Ops)
		return layout.Dimensions{Size: size}
	}
}

// Readout shows text beside the pointer at once, for this frame.
func (u *UI) Readout(text string) {
	u.tip.wanted = text
	u.tip.eager = true
}

func (t *tooltip) layout(gtx layout.Context, u *UI) {
	if t.wanted != t.text {
		t.text = t.wanted
		t.since = gtx.Now
		t.dismissed = false
	}
	if t.dismissed = t.dismissed || u.pressed; t.text == "" || t.dismissed {
		return
	}
	if due := t.since.Add(tipDelay); !t.eager && gtx.Now.Before(due) {
		gtx.Execute(op.InvalidateCmd{At: due})
		return
	}
	u.BesidePointer(gtx, u.Label(t.text, Small|Wrap))
}

// BesidePointer floats w next to the pointer. gtx must be the whole window's.
func (u *UI) BesidePointer(gtx layout.Context, w layout.Widget) {
	window := gtx.Constraints.Max
	gtx.Constraints.Max.X = min(window.X, gtx.Dp(300))
	drawing, size := Measure(gtx, u.Floating(Pad(theme.Gap, 5, w)))
	anchor := image.Rectangle{Min: u.pointer, Max: u.pointer}.Inset(-gtx.Dp(16)).Add(image.Pt(gtx.Dp(26), 0))
	// It must not take the pointer from what it describes.
	defer pointer.PassOp{}.Push(gtx.Ops).Pop()
	Place(gtx, below(anchor, size, window), drawing)
}

// below returns where a box goes: under the anchor, or over it if the window ends too soon.
func below(anchor image.Rectangle, size, window image.Point) image.Point {
	at := image.Pt(min(anchor.Min.X, window.X-size.X), anchor.Max.Y)
	if at.Y+size.Y > window.Y {
		at.Y = anchor.Min.Y - size.Y
	}
	return image.Pt(max(0, at.X), max(0, at.Y))
}
