package widget

import (
	"image"
	"slices"
	"strconv"

	"gioui.org/io/event"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	gio "gioui.org/widget"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/theme"
)

// Item is a line of a menu. It is disabled if Do is nil, and a divider if it has no text.
type Item struct {
	Text, Tip string
	Key       string // It spells the shortcut.
	Checked   bool
	Do        func()
}

type popup struct {
	// opener is the button, until anchor has been set to its place in the window.
	opener *gio.Clickable
	anchor image.Rectangle
	items  []Item
	query  string // This has been typed to search a long menu.
	shown  []int  // These items match the query.
	cursor int    // The arrow keys have reached this place in shown, or else it is −1.
	moved  bool   // The cursor has yet to be scrolled into view.
	// above says that the whole list goes over its button. It stays there while a search shortens it.
	above bool
	width int
}

// searchable is false for a short menu, and for one with dividers: a menu of commands is read rather than searched.
func (p *popup) searchable() bool {
	return len(p.items) >= longList && !slices.ContainsFunc(p.items[:longList], func(item Item) bool { return item.Text == "" })
}

// search shows the items that match a query, with the cursor on the first.
func (p *popup) search(query string) {
	p.query = query
	p.shown = Matches(query, len(p.items), func(i int) string { return p.items[i].Text })
	if p.cursor = -1; query != "" {
		p.move(1)
	}
}

// Menu is a button that opens a list of items. A long one can be searched by typing. b.Do is not used.
func (u *UI) Menu(b Button, items func() []Item) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		var state *gio.Clickable
		b.Do = func() {
			u.popup = &popup{opener: state, items: items()}
			u.popup.search("")
		}
		dims := u.clickable(b.ID, b.Text, b.Tip, b.Do, func(c *gio.Clickable) layout.Widget {
			state = c
			return b.face(u, c, true)
		})(gtx)
		if u.popup != nil && u.popup.opener == state {
			defer clip.Rect{Max: dims.Size.Add(image.Pt(0, gtx.Dp(2)))}.Push(gtx.Ops).Pop()
			semantic.DescriptionOp(anchorMark).Add(gtx.Ops)
		}
		return dims
	}
}

// anchorMark describes the button of a menu that has just been opened.
const anchorMark = "Opens this menu"

// locate finds the menu's button in a drawing of the window. Gio tells
// no widget where it is, but a router works that out for screen readers.
func (p *popup) locate(window op.CallOp) {
	var (
		ops    op.Ops
		router input.Router
	)
	window.Add(&ops)
	router.Frame(&ops)
	for _, node := range router.AppendSemantics(nil) {
		if node.Desc.Description == anchorMark {
			p.anchor = node.Desc.Bounds
		}
	}
	p.opener = nil
}

// Select is a drop-down list that shows the current option.
func (u *UI) Select(id ID, tip string, options []string, current int, set func(int)) layout.Widget {
	text := "–"
	if current >= 0 && current < len(options) {
		text = options[current]
	}
	return u.Menu(Button{ID: id, Text: text, Tip: tip}, func() []Item {
		items := make([]Item, len(options))
		for i, option := range options {
			items[i] = Item{Text: option, Checked: i == current, Do: func() { set(i) }}
		}
		return items
	})
}

func (p *popup) layout(gtx layout.Context, u *UI) {
	window := gtx.Constraints.Max
	scrim := clip.Rect{Max: window}.Push(gtx.Ops)
	event.Op(gtx.Ops, p)
	scrim.Pop()

	if p.width == 0 {
		p.width = max(p.anchor.Dx(), gtx.Dp(120))
		for _, item := range p.items[:min(len(p.items), 100)] {
			_, size := Measure(gtx, u.Label(item.Text+item.Key))
			p.width = max(p.width, min(size.X+gtx.Dp(64), gtx.Dp(460), window.X))
		}
	}
	height := max(p.anchor.Min.Y, window.Y-p.anchor.Max.Y) - gtx.Dp(theme.Gap)
	if under := window.Y - p.anchor.Max.Y - gtx.Dp(theme.Gap); p.searchable() && under >= gtx.Dp(8*theme.Row) {
		height = under // Opening downwards keeps the search field beside the button.
	}
	gtx.Constraints = layout.Constraints{Min: image.Pt(p.width, 0), Max: image.Pt(p.width, max(height, 0))}
	drawing, size := record(gtx, u.Floating(Pad(theme.Tight, theme.Tight, p.content(u))))
	if p.query == "" {
		p.above = p.anchor.Max.Y+size.Y > window.Y
	}
	corner := below(p.anchor, size, window)
	if p.above {
		corner.Y = max(0, p.anchor.Min.Y-size.Y)
	}
	Place(gtx, corner, drawing)
}

func (p *popup) content(u *UI) layout.Widget {
	reveal := -1
	if p.moved {
		reveal = p.cursor
		p.moved = false
	}
	list := u.list("menu/"+p.query, len(p.shown), reveal, func(i int) layout.Widget { return p.item(u, i) })
	if !p.searchable() {
		return list
	}
	if len(p.shown) == 0 {
		list = Pad(theme.Tight, theme.Tight, u.Note("Nothing matches."))
	}
	field := u.Field(Field{
		ID: "menu/search", Text: p.query, Hint: "Search " + Count(len(p.items)) + " entries", Tip: "Type part of a name", Focus: true, Change: p.search,
	})
	return Column(field, list)
}

// handleInput closes the menu on Escape or a press outside it, and lets keys choose an item.
// It reports whether Enter was pressed.
func (p *popup) handleInput(gtx layout.Context, u *UI) (entered bool) {
	for range Pointer(gtx, pointer.Filter{Target: p, Kinds: pointer.Press}) {
		u.Later(u.closePopup)
	}
	for e := range Keys(gtx, key.Filter{Name: key.NameEscape}, key.Filter{Name: key.NameReturn},
		key.Filter{Name: key.NameUpArrow}, key.Filter{Name: key.NameDownArrow}) {
		switch e.Name {
		case key.NameUpArrow:
			p.move(-1)
		case key.NameDownArrow:
			p.move(1)
		default:
			entered = e.Name == key.NameReturn
			u.Later(u.closePopup)
		}
	}
	return entered
}

// choose runs the item under the cursor, if there is one.
func (p *popup) choose() {
	if p.cursor >= 0 {
		p.items[p.shown[p.cursor]].Do()
	}
}

func (p *popup) move(step int) {
	for i := p.cursor + step; i >= 0 && i < len(p.shown); i += step {
		if p.items[p.shown[i]].Do != nil {
			p.cursor = i
			p.moved = true
			return
		}
	}
}

func (u *UI) closePopup() { u.popup = nil }

func (p *popup) item(u *UI, i int) layout.Widget {
	item := p.items[p.shown[i]]
	if item.Text == "" {
		return Pad(0, theme.Tight, u.Rule)
	}
	ink := u.Text
	check := layout.Widget(Blank)
	do := func() {
		u.closePopup()
		item.Do()
	}
	if item.Do == nil {
		ink = u.Faint()
		do = nil
	}
	if item.Checked {
		check = u.Icon(icons.NavigationCheck, u.Accent)
	}
	line := Line(theme.Tight, 1, Sized(theme.Icon, 0, check), u.Colored(item.Text, ink, 0), u.Label(item.Key, Muted|Small))
	return u.Clickable("menu/"+strconv.Itoa(i), item.Text, item.Tip, i == p.cursor, do, Sized(0, theme.Row, Middle(Pad(theme.Tight, 0, line))))
}

// Keys yields the pending key presses that match any of the filters.
func Keys(gtx layout.Context, filters ...event.Filter) func(yield func(key.Event) bool) {
	return func(yield func(key.Event) bool) {
		for e := range events[key.Event](gtx, filters...) {
			if e.State == key.Press && !yield(e) {
				return
			}
		}
	}
}
