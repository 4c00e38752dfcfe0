// Package widget is the window's set of controls, at desktop density.
//
// A control is a function of the value that it shows and of a callback that
// changes that value. The UI remembers the rest, such as hover, focus and scroll
// position, for as long as the control appears in every frame. It knows a control
// by its ID, so its text may change freely.
//
// Callbacks run after the layout, never during it, so they may change anything.
package widget

import (
	"image"
	"io"
	"strings"

	"gioui.org/io/clipboard"
	"gioui.org/io/event"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"

	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/render/chart"
)

// UI makes controls and holds their state. It belongs to one goroutine.
type UI struct {
	theme.Palette
	// WheelStep is how far one notch of a mouse wheel scrolls, as Gio reports it.
	WheelStep float32
	// Size is the window's, in pixels.
	Size image.Point
	// Still is set while a frame is laid out for an exported picture.
	Still bool
	// Charts lists the charts that the latest frame showed with up-to-date values.
	Charts []chart.Chart
	// Copied, if set by a callback, goes to the clipboard at the end of the frame.
	Copied string
	// Dialog, if not nil, covers the window. It is called in each frame.
	Dialog func() Dialog
	// Question, if not nil, is a dialog that comes first. Any other waits behind it.
	Question func() Dialog

	text   theme.Type
	icons  map[iconKey]layout.Widget
	folded map[ID]bool

	states, previous map[identity]any
	turns            map[identity]int
	actions          []func()

	// pointer is the pointer's place in the window.
	pointer image.Point
	// pressed says that a press began in this frame, and held that it still goes on.
	pressed bool
	held    bool
	typing  bool

	tip   tooltip
	popup *popup
}

// New returns a UI in the light palette.
func New() *UI {
	return &UI{
		Palette: theme.Of(false), WheelStep: 100,
		icons: map[iconKey]layout.Widget{}, folded: map[ID]bool{},
		states: map[identity]any{}, previous: map[identity]any{}, turns: map[identity]int{},
	}
}

// StillFrame is Frame for an exported picture. It has the window's palette and open sections,
// but no pointer, focus, menu or dialog, and it leaves the state of the controls as it was.
func (u *UI) StillFrame(gtx layout.Context, root layout.Widget) {
	live := *u
	defer func() { *u = live }()
	*u = *New()
	u.Palette = live.Palette
	u.folded = live.folded
	u.Still = true
	u.Frame(gtx, root)
}

// Frame lays out root over the whole window, under any dialog, menu and tooltip, and
// runs the callbacks. If there were any it lays out again, to show their effect at once.
func (u *UI) Frame(gtx layout.Context, root layout.Widget) {
	for pass := 0; ; pass++ {
		recording := op.Record(gtx.Ops)
		u.pass(gtx, root)
		drawing := recording.Stop()
		actions := u.actions
		u.actions = nil
		for _, do := range actions {
			do()
		}
		if len(actions) > 0 {
			if pass == 0 {
				continue
			}
			gtx.Execute(op.InvalidateCmd{})
		}
		if u.Copied != "" {
			gtx.Execute(clipboard.WriteCmd{Type: "application/text", Data: io.NopCloser(strings.NewReader(u.Copied))})
			u.Copied = ""
		}
		drawing.Add(gtx.Ops)
		return
	}
}

func (u *UI) pass(gtx layout.Context, root layout.Widget) {
	u.states, u.previous = u.previous, u.states
	clear(u.states)
	clear(u.turns)
	u.Size = gtx.Constraints.Max
	u.Charts = u.Charts[:0]
	u.typing = false
	u.pressed = false
	u.tip.wanted = ""
	for e := range Pointer(gtx, pointer.Filter{Target: u, Kinds: pointer.Move | pointer.Press | pointer.Release | pointer.Cancel}) {
		if u.held = e.Kind == pointer.Press; e.Kind != pointer.Cancel {
			u.pointer = e.Position.Round()
		}
		if e.Kind == pointer.Press {
			u.pressed = true
		}
	}
	defer clip.Rect{Max: gtx.Constraints.Max}.Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, u)
	// An open menu reads the keys first, or its button, which may have the focus, would take Enter.
	if p := u.popup; p != nil && p.handleInput(gtx, u) {
		defer u.Later(p.choose) // It comes after any letters that were typed in the same frame.
	}
	recording := op.Record(gtx.Ops)
	root(gtx)
	if u.Question != nil {
		u.Question().layout(gtx, u)
	} else if u.Dialog != nil {
		u.Dialog().layout(gtx, u)
	}
	window := recording.Stop()
	window.Add(gtx.Ops)
	if p := u.popup; p != nil {
		if p.opener != nil {
			p.locate(window)
		}
		p.layout(gtx, u)
	}
	u.tip.layout(gtx, u)
}

// Notches returns how far a scroll event turned the wheel downwards.
func (u *UI) Notches(e pointer.Event) float64 { return float64(e.Scroll.Y / u.WheelStep) }

// Later runs do after the layout, as a control's callback is.
func (u *UI) Later(do func()) { u.actions = append(u.actions, do) }

// Typing reports whether a field, a menu or a dialog has the keyboard, so that shortcuts must wait.
func (u *UI) Typing() bool { return u.typing || u.popup != nil || u.Dialog != nil || u.Question != nil }

// ID tells a control from the others of its kind, from one frame to the next. The user never sees it.
// Controls that share one, as the rows of a list may, are told apart by the order in which they are laid out.
type ID = string

type identity struct {
	kind any
	id   ID
	turn int
}

// State returns what a control of type T with this ID kept in the last frame, or a zero T.
func State[T any](u *UI, name ID) *T {
	first := identity{kind: (*T)(nil), id: name}
	id := identity{first.kind, name, u.turns[first]}
	u.turns[first]++
	state, ok := u.previous[id].(*T)
	if !ok {
		state = new(T)
	}
	u.states[id] = state
	return state
}

// Pointer yields the pending pointer events that match a filter.
func Pointer(gtx layout.Context, filter pointer.Filter) func(yield func(pointer.Event) bool) {
	return events[pointer.Event](gtx, filter)
}

func events[E event.Event](gtx layout.Context, filters ...event.Filter) func(yield func(E) bool) {
	return func(yield func(E) bool) {
		for {
			next, ok := gtx.Event(filters...)
			if !ok {
				return
			}
			if e, ok := next.(E); ok && !yield(e) {
				return
			}
		}
	}
}
