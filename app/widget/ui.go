// Package widget is the window's set of controls, at desktop density.
//
// A control is a function of the value that it shows and of a callback that
// changes that value. The UI remembers the rest, such as hover, focus and scroll
// position, for as long as the control appears in every frame. It knows a control
// by its text and tooltip, and among equals by its turn.
//
// Callbacks run after the layout, never during it, so they may change anything.
package widget

import (
	"image"
	"maps"

	"gioui.org/io/event"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"

	"github.com/unroll-app/unroll/app/theme"
)

// UI makes controls and holds their state. It belongs to one goroutine.
type UI struct {
	theme.Palette
	// WheelStep is how far one notch of a mouse wheel scrolls, as Gio reports it.
	WheelStep float32

	text   theme.Type
	icons  map[iconKey]layout.Widget
	folded map[string]bool

	states, previous map[identity]any
	actions          []func()

	pointer image.Point // in the window
	press   image.Point // where the last press began
	pressed bool        // whether it began in this frame
	held    bool        // whether it still goes on
	typing  bool

	tip   tooltip
	popup *popup
}

// New returns a UI in the light palette.
func New() *UI {
	return &UI{
		Palette: theme.Of(false), WheelStep: 100,
		icons: map[iconKey]layout.Widget{}, folded: map[string]bool{},
		states: map[identity]any{}, previous: map[identity]any{},
	}
}

// Twin returns a UI with the same palette and open sections, but with no pointer, focus or menu.
func (u *UI) Twin() *UI {
	twin := New()
	twin.Palette, twin.folded = u.Palette, maps.Clone(u.folded)
	return twin
}

// Frame lays out root over the whole window, under any menu and tooltip, and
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
		drawing.Add(gtx.Ops)
		return
	}
}

func (u *UI) pass(gtx layout.Context, root layout.Widget) {
	u.states, u.previous = u.previous, u.states
	clear(u.states)
	u.typing, u.pressed, u.tip.wanted = false, false, ""
	for e := range Pointer(gtx, pointer.Filter{Target: u, Kinds: pointer.Move | pointer.Press | pointer.Release | pointer.Cancel}) {
		if u.held = e.Kind == pointer.Press; e.Kind != pointer.Cancel {
			u.pointer = e.Position.Round()
		}
		if e.Kind == pointer.Press {
			u.press, u.pressed = u.pointer, true
		}
	}
	defer clip.Rect{Max: gtx.Constraints.Max}.Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, u)
	root(gtx)
	u.layoutPopup(gtx)
	u.layoutTooltip(gtx)
}

// Notches returns how far a scroll event turned the wheel downwards.
func (u *UI) Notches(e pointer.Event) float64 { return float64(e.Scroll.Y / u.WheelStep) }

// Later runs do after the layout, as a control's callback is.
func (u *UI) Later(do func()) { u.actions = append(u.actions, do) }

// Typing reports whether a field or a menu has the keyboard, so that shortcuts must wait.
func (u *UI) Typing() bool { return u.typing || u.popup != nil }

type identity struct {
	kind       any
	name, more string
	turn       int
}

// State returns what a control of type T with these names kept in the last frame, or a zero T.
func State[T any](u *UI, name, more string) *T {
	id := identity{kind: (*T)(nil), name: name, more: more}
	for u.states[id] != nil {
		id.turn++
	}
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
