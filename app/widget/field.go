package widget

import (
	"image"
	"math"
	"strconv"
	"strings"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op/clip"
	gio "gioui.org/widget"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/theme"
)

// Field is a line of text that the user can edit. It shows Text whenever it
// lacks the keyboard or Text changes. All callbacks are optional.
type Field struct {
	ID        ID
	Text, Tip string
	Hint      string // It shows while the field is empty.
	// Focus takes the keyboard when the field first appears, and selects the last Selected characters.
	Focus    bool
	Selected int

	Change func(string) // It is called at each edit.
	Submit func(string) // It is called on Enter.
	Commit func(string) // It is called on Enter or leaving, if the text was changed.
}

type fieldState struct {
	editor         gio.Editor
	hover          hover
	given          string
	known, focused bool
	// entering says that the click which gave the field the keyboard is not over.
	entering bool
}

// Field returns the control, which takes all the width offered.
func (u *UI) Field(f Field) layout.Widget { return u.field(f, nil) }

func (u *UI) field(f Field, suffix layout.Widget) layout.Widget {
	return u.described(f.ID, "", f.Tip, func(gtx layout.Context) layout.Dimensions {
		s := State[fieldState](u, f.ID)
		s.edit(gtx, u, f)
		edge := u.Outline
		if s.focused {
			edge = u.Accent
			u.typing = true
		}
		editor := Middle(func(gtx layout.Context) layout.Dimensions {
			selection := u.Accent
			selection.A = 80
			dims := s.editor.Layout(gtx, u.text.Shaper(s.editor.Text()), u.Font(false), theme.Body, material(gtx, u.Text), material(gtx, selection))
			if s.editor.Len() == 0 {
				Within(gtx, image.Rectangle{Max: dims.Size}, u.Label(f.Hint, Muted|Small))
			}
			return dims
		})
		size := image.Pt(gtx.Constraints.Max.X, gtx.Dp(theme.Row))
		defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
		event.Op(gtx.Ops, &s.hover)
		gtx.Constraints = layout.Exact(size)
		return Card(u.Control, edge, Middle(Line(0, 0, Pad(6, 0, editor), suffix)))(gtx)
	})
}

// edit feeds events to a field's editor, and turns what happened into callbacks.
func (s *fieldState) edit(gtx layout.Context, u *UI, f Field) {
	editor := &s.editor
	call := func(callback func(string)) {
		if text := editor.Text(); callback != nil {
			u.Later(func() { callback(text) })
		}
	}
	if (!s.focused || f.Text != s.given) && editor.Text() != f.Text {
		editor.SetText(f.Text)
		editor.SetCaret(editor.Len(), editor.Len())
	}
	if !s.known && f.Focus {
		gtx.Execute(key.FocusCmd{Tag: editor})
		editor.SetCaret(editor.Len(), editor.Len()-f.Selected)
	}
	editor.SingleLine = true
	editor.Submit = true
	s.known = true
	s.given = f.Text
	leave := !s.hover.update(gtx) && u.pressed
	for range Keys(gtx, key.Filter{Focus: editor, Name: key.NameEscape}) {
		editor.SetText(f.Text)
		leave = true
	}
	for {
		e, ok := editor.Update(gtx)
		if !ok {
			break
		}
		if _, ok := e.(gio.SubmitEvent); ok {
			call(f.Submit)
			leave = leave || f.Commit != nil
		} else if _, ok := e.(gio.ChangeEvent); ok && editor.Text() != f.Text {
			call(f.Change)
		}
	}
	focused := gtx.Focused(editor)
	if focused && leave {
		gtx.Execute(key.FocusCmd{})
		focused = false
	}
	if (s.focused || leave) && !focused && editor.Text() != f.Text {
		call(f.Commit)
	}
	// The editor moves its caret on release too, so the value is selected until then.
	entering := focused && (s.entering || !s.focused) && f.Commit != nil
	if entering && editor.Text() == f.Text {
		editor.SetCaret(editor.Len(), 0)
	}
	s.focused = focused
	s.entering = entering && u.held
}

// Number is a field for a number from Min to Max, with buttons that step it.
type Number struct {
	ID              ID
	Tip             string
	Value, Min, Max float64
	Integer         bool
	// Step is added or taken away, by default 1. If Factor is set, it multiplies or divides instead.
	Step, Factor float64
	// Auto, if not empty, shows in place of a Value that nobody set. Value is still where steps start.
	Auto string
	Set  func(float64)
	// Clear, if not nil, is called when the user empties the field.
	Clear func()
}

// Number returns the control. What is not a number is dropped, and one out of range is clamped.
func (u *UI) Number(n Number) layout.Widget {
	f := Field{ID: n.ID, Tip: n.Tip, Hint: n.Auto, Commit: n.parse}
	if n.Auto == "" {
		f.Text = strconv.FormatFloat(n.Value, 'g', 6, 64)
		if n.Integer {
			f.Text = strconv.FormatFloat(n.Value, 'f', 0, 64)
		}
	}
	stepper := func(name string, icon Icon, direction float64) layout.Widget {
		arrow := func(gtx layout.Context) layout.Dimensions {
			drawing, size := Measure(gtx, u.Icon(icon, u.Muted))
			half := gtx.Dp(theme.Row)/2 - hairline(gtx)
			Place(gtx, image.Pt(0, (half-size.X)/2), drawing)
			return layout.Dimensions{Size: image.Pt(size.X, half)}
		}
		return u.Clickable(n.ID+"/step", name, n.Tip, false, func() { n.set(n.stepped(direction)) }, arrow)
	}
	return u.field(f, Pad(1, 0, Stack(0, -1,
		stepper("More", icons.NavigationExpandLess, 1), stepper("Less", icons.NavigationExpandMore, -1))))
}

func (n Number) parse(text string) {
	text = strings.TrimSpace(text)
	comma := "."
	if n.Integer {
		comma = ""
	}
	if v, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", comma), 64); err == nil && !math.IsNaN(v) && !math.IsInf(v, 0) {
		n.set(v)
	} else if n.Clear != nil && (text == "" || strings.EqualFold(text, "auto")) {
		n.Clear()
	}
}

func (n Number) stepped(direction float64) float64 {
	v := n.Value + direction*n.Step
	digits := 12
	if n.Factor > 0 && n.Value > 0 {
		v = n.Value * math.Pow(n.Factor, direction)
		digits = 3
	} else if n.Step == 0 {
		v += direction
	}
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64) // It was just written.
	return v
}

func (n Number) set(v float64) {
	if n.Integer {
		v = math.Round(v)
	}
	n.Set(min(max(v, n.Min), n.Max))
}
