package widget

import (
	"image"
	"image/color"

	"gioui.org/layout"
	"gioui.org/unit"
	gio "gioui.org/widget"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/render/colormap"
)

// Button has a text, an icon or both. It is disabled if Do is nil.
type Button struct {
	ID        ID
	Text, Tip string
	Icon      Icon
	Do        func()

	Flat    bool        // It has no face until the pointer is on it.
	Primary bool        // It has the accent colour, as a dialog's main action does.
	On      bool        // It shows as chosen.
	Color   color.NRGBA // It replaces the usual colour of the text and icon.
}

// When returns do if the condition holds, and otherwise nil, which disables a control.
func When(condition bool, do func()) func() {
	if !condition {
		return nil
	}
	return do
}

// Button returns the control.
func (u *UI) Button(b Button) layout.Widget {
	return u.clickable(b.ID, b.Text, b.Tip, b.Do, func(state *gio.Clickable) layout.Widget { return b.face(u, state, false) })
}

// IconButton is a flat button with no text.
func (u *UI) IconButton(id ID, icon Icon, tip string, do func()) layout.Widget {
	return u.Button(Button{ID: id, Icon: icon, Tip: tip, Do: do, Flat: true})
}

// Clickable makes w a button, whose background lights up under the pointer or while it is on.
func (u *UI) Clickable(id ID, name, tip string, on bool, do func(), w layout.Widget) layout.Widget {
	return u.clickable(id, name, tip, do, func(state *gio.Clickable) layout.Widget {
		var face color.NRGBA
		if on {
			face = u.Tint(u.Accent)
		} else if state.Hovered() && do != nil {
			face = u.Hover(u.Panel)
		}
		return Card(face, color.NRGBA{}, w)
	})
}

func (u *UI) clickable(id ID, name, tip string, do func(), look func(*gio.Clickable) layout.Widget) layout.Widget {
	return u.described(id, name, tip, func(gtx layout.Context) layout.Dimensions {
		state := State[gio.Clickable](u, id)
		for state.Clicked(gtx) {
			if do != nil {
				u.Later(do)
			}
		}
		dims := state.Layout(gtx, look(state))
		if gtx.Focused(state) {
			Fill(gtx, image.Rect(0, dims.Size.Y-gtx.Dp(2), dims.Size.X, dims.Size.Y), u.Accent)
		}
		return dims
	})
}

// face draws a button, with an arrow if it opens a menu.
func (b Button) face(u *UI, state *gio.Clickable, arrow bool) layout.Widget {
	face, edge, ink := b.colors(u, state)
	return func(gtx layout.Context) layout.Dimensions {
		var icon layout.Widget
		if b.Icon != nil {
			icon = u.Icon(b.Icon, ink)
		}
		label := If(b.Text != "", u.Colored(b.Text, ink, 0))
		margin := layout.Inset{Left: theme.Gap, Right: theme.Gap}
		if b.Text == "" {
			margin = layout.Inset{Left: theme.Tight, Right: theme.Tight}
		}
		content := Align(layout.Center, Row(icon, label))
		if arrow && b.Text != "" {
			fill := -1
			if gtx.Constraints.Min.X > 0 {
				fill = 1
			}
			margin.Right = 2
			content = Middle(Line(theme.Tight, fill, icon, label, u.Icon(icons.NavigationArrowDropDown, u.Muted)))
		}
		return Sized(0, theme.Row, Card(face, edge, func(gtx layout.Context) layout.Dimensions {
			return margin.Layout(gtx, content)
		}))(gtx)
	}
}

func (b Button) colors(u *UI, state *gio.Clickable) (face, edge, ink color.NRGBA) {
	face, edge, ink = u.Control, u.Outline, u.Text
	if b.Flat {
		face, edge = color.NRGBA{}, color.NRGBA{}
	}
	if b.Flat && b.Text == "" {
		ink = u.Muted
	}
	switch {
	case b.Do == nil:
		return face, edge, u.Faint()
	case b.Primary:
		face, edge, ink = u.Accent, u.Accent, u.OnAccent
	case b.On:
		face = u.Tint(u.Accent)
		ink = u.Accent
	case b.Color.A > 0:
		ink = b.Color
	}
	if state.Hovered() || state.Pressed() {
		if face.A == 0 {
			face = u.Panel
		}
		if face = u.Hover(face); state.Pressed() {
			face = colormap.Mix(face, u.Text, 0.08)
		}
	}
	return face, edge, ink
}

// Toggle is a check box. It is disabled if set is nil.
func (u *UI) Toggle(id ID, text, tip string, on bool, set func(bool)) layout.Widget {
	do := func() { set(!on) }
	ink := u.Text
	accent := u.Accent
	if set == nil {
		do = nil
		ink = u.Faint()
		accent = u.Faint()
	}
	return u.clickable(id, text, tip, do, func(state *gio.Clickable) layout.Widget {
		const side unit.Dp = 15
		box := Card(u.Control, u.Outline, Blank)
		if on {
			box = Card(accent, color.NRGBA{}, Pad(1, 1, u.Icon(icons.NavigationCheck, u.OnAccent)))
		} else if state.Hovered() {
			box = Card(u.Control, accent, Blank)
		}
		return Sized(0, theme.Row, Middle(Line(6, -1, Sized(side, side, box), If(text != "", u.Colored(text, ink, 0)))))
	})
}

// Section is a heading that folds its body away. The body is built only while it shows.
func (u *UI) Section(id ID, title, tip string, body func() layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		folded := u.folded[id]
		arrow := icons.NavigationChevronRight
		content := layout.Widget(nil)
		if !folded {
			arrow = icons.NavigationExpandMore
			content = func(gtx layout.Context) layout.Dimensions {
				return layout.Inset{Left: 10, Right: 10, Bottom: 10}.Layout(gtx, body())
			}
		}
		gtx.Constraints.Min.X = gtx.Constraints.Max.X
		heading := Sized(0, theme.Row, Middle(Pad(6, 0, Spread(u.Label(title, Strong), u.Icon(arrow, u.Muted)))))
		fold := func() { u.folded[id] = !folded }
		return Stack(0, -1, Pad(theme.Tight, theme.Tight, u.Clickable(id, title, tip, false, fold, heading)), content, u.Rule)(gtx)
	}
}

// Unfold opens the section with an ID.
func (u *UI) Unfold(id ID) { u.folded[id] = false }
