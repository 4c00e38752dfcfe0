package widget

import (
	"image"
	"math"
	"slices"
	"strconv"
	"testing"
	"time"

	"gioui.org/f32"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/widget/widgettest"
	"github.com/unroll-app/unroll/render/chart"
)

// drive shows a column of controls, which build makes anew for each frame.
func drive(t *testing.T, build func(u *UI) []layout.Widget) *widgettest.Driver {
	u := New()
	return widgettest.New(t, image.Pt(400, 300), func(gtx layout.Context) {
		u.Frame(gtx, func(gtx layout.Context) layout.Dimensions { return Column(build(u)...)(gtx) })
	})
}

func TestButtonsAndToggles(t *testing.T) {
	var clicks []int
	on := false
	d := drive(t, func(u *UI) []layout.Widget {
		twin := func(i int) layout.Widget {
			return u.Button(Button{Text: "Twin", Do: func() { clicks = append(clicks, i) }})
		}
		return []layout.Widget{twin(0), twin(1), u.Button(Button{Text: "Disabled"}), u.Toggle("switch", "Switch", "", on, func(v bool) { on = v })}
	})
	d.Click("Twin", "Disabled", "Switch")
	if !slices.Equal(clicks, []int{1}) || !on {
		t.Errorf("clicks went to %v, and the switch is %t", clicks, on)
	}
}

func TestACallbackShowsInTheSameFrame(t *testing.T) {
	text := "Before"
	d := drive(t, func(u *UI) []layout.Widget {
		return []layout.Widget{u.Label(text), u.Button(Button{Text: "Go", Do: func() { text = "After" }})}
	})
	at := d.Middle("Go")
	d.Send(pointer.Event{Kind: pointer.Press, Position: at, Buttons: pointer.ButtonPrimary})
	d.Router.Queue(pointer.Event{Kind: pointer.Release, Position: at})
	if d.Frame(); !d.Shows("After") {
		t.Errorf("the frame shows %q", d.Text())
	}
}

func TestAFieldKeepsItsEditWhenTextsAndNeighboursChange(t *testing.T) {
	tip, above, got := "Before", false, ""
	d := drive(t, func(u *UI) []layout.Widget {
		return []layout.Widget{If(above, u.Field(Field{ID: "other"})), u.Field(Field{ID: "name", Tip: tip, Submit: func(s string) { got = s }})}
	})
	d.Type("Before", "typed")
	tip, above = "After", true
	d.Frame()
	if d.Key(key.NameReturn, 0); got != "typed" {
		t.Errorf("the field gave %q", got)
	}
}

func TestSelect(t *testing.T) {
	current := 0
	d := drive(t, func(u *UI) []layout.Widget {
		return []layout.Widget{Sized(0, 250, Blank), u.Select("pick", "Pick", []string{"a", "b", "c"}, current, func(i int) { current = i })}
	})
	d.Click("Pick")
	if item, button := d.Find("c"), d.Find("Pick"); item.Max.Y > button.Min.Y {
		t.Errorf("with no room below %v, the menu's last item is at %v", button, item)
	}
	if d.Click("c"); current != 2 || d.Shows("b") {
		t.Errorf("a click chose %d, or left the menu open", current)
	}
	d.Click("Pick")
	for _, name := range []key.Name{key.NameDownArrow, key.NameDownArrow, key.NameDownArrow, key.NameUpArrow, key.NameReturn} {
		d.Key(name, 0)
	}
	d.Click("Pick")
	d.Key(key.NameEscape, 0)
	d.Click("Pick")
	if d.Drag(pointer.ButtonPrimary, 0, f32.Pt(200, 5)); current != 1 || d.Shows("c") {
		t.Errorf("the keys chose %d, or a click outside left the menu open", current)
	}
}

func TestNumber(t *testing.T) {
	value := 5.0
	d := drive(t, func(u *UI) []layout.Widget {
		return []layout.Widget{u.Label("Elsewhere"), u.Number(Number{
			Tip: "Count", Value: value, Min: 1, Max: 5000, Integer: true, Set: func(v float64) { value = v }, Clear: func() { value = -1 },
		})}
	})
	for i, step := range []struct {
		do   func()
		want float64
	}{
		{func() { d.Click("More", "More", "Less") }, 6},
		{func() { d.Enter("Count", "1,200") }, 1200},
		{func() { d.Enter("Count", "many") }, 1200},
		{func() { d.Enter("Count", "NaN") }, 1200},
		{func() { d.Enter("Count", "1e9") }, 5000},
		{func() { d.Type("Count", "7"); d.Key(key.NameEscape, 0) }, 5000},
		{func() { d.Type("Count", "8.4"); d.Click("Elsewhere") }, 8},
		{func() { d.Enter("Count", "") }, -1},
	} {
		if step.do(); value != step.want {
			t.Fatalf("step %d gave %g, want %g", i, value, step.want)
		}
	}
}

func TestAClickInANumberSelectsAllOfIt(t *testing.T) {
	d := drive(t, func(u *UI) []layout.Widget {
		return []layout.Widget{u.Number(Number{Tip: "Count", Value: 3500, Max: 5000, Integer: true, Set: func(float64) {}})}
	})
	d.Drag(pointer.ButtonPrimary, 0, layout.FPt(d.Find("Count").Min).Add(f32.Pt(22, 12)))
	if got := d.Router.EditorState().Selection.Range; max(got.Start, got.End)-min(got.Start, got.End) != len("3500") {
		t.Errorf("the selection is %v", got)
	}
}

func TestAClippedLineShowsWholeInItsTooltip(t *testing.T) {
	d := drive(t, func(u *UI) []layout.Widget { return []layout.Widget{Sized(40, 0, u.Label("Trustworthiness"))} })
	d.Hover(d.Middle(Clipped))
	if d.Wait(time.Second); d.Find("Trustworthiness").Dx() <= 40 {
		t.Error("only the clipped line shows")
	}
}

func TestSliderStopsAtSteps(t *testing.T) {
	var values []float64
	d := drive(t, func(u *UI) []layout.Widget {
		value := append([]float64{0}, values...)[len(values)]
		return []layout.Widget{u.Slider(Slider{Tip: "Level", Value: value, Max: 4, Step: 1, Set: func(v float64) { values = append(values, v) }})}
	})
	if d.Drag(pointer.ButtonPrimary, 0, f32.Pt(190, 12), f32.Pt(210, 12), f32.Pt(900, 200)); !slices.Equal(values, []float64{2, 4}) {
		t.Errorf("the slider went through %v, want 2 and 4", values)
	}
}

func TestATableScrollsAndBuildsOnlyWhatShows(t *testing.T) {
	clicked, built := -1, map[int]bool{}
	d := drive(t, func(u *UI) []layout.Widget {
		return []layout.Widget{u.Table(Table{
			ID: "line", Columns: []TableColumn{{}}, Rows: 1_000_000, Click: func(row int) { clicked = row },
			Cell: func(row, _ int) string {
				built[row] = true
				return strconv.Itoa(row)
			},
		})}
	})
	// Five notches are fifteen rows of 24 pixels, or eighteen of the table's.
	d.Scroll(f32.Pt(100, 100), 500)
	if d.Drag(pointer.ButtonPrimary, 0, f32.Pt(100, 10)); clicked != 18 || len(built) > 100 {
		t.Errorf("the top row is %d, and %d were built", clicked, len(built))
	}
	d.Drag(pointer.ButtonPrimary, 0, f32.Pt(396, 10), f32.Pt(396, 20), f32.Pt(396, 160))
	if d.Drag(pointer.ButtonPrimary, 0, f32.Pt(100, 10)); clicked < 400_000 || clicked > 600_000 {
		t.Errorf("dragging the bar half way led to row %d", clicked)
	}
}

func TestSectionFolds(t *testing.T) {
	d := drive(t, func(u *UI) []layout.Widget {
		return []layout.Widget{u.Section("title", "Title", "", func() layout.Widget { return u.Label("Body") })}
	})
	for _, want := range []bool{false, true} {
		if d.Click("Title"); d.Shows("Body") != want {
			t.Errorf("the body shows: %t, want %t", !want, want)
		}
	}
}

func TestADialogShieldsTheWindow(t *testing.T) {
	u, reached := New(), 0
	u.Dialog = func() Dialog { return Dialog{Title: "Question", Body: Blank} }
	d := widgettest.New(t, image.Pt(800, 600), func(gtx layout.Context) {
		u.Frame(gtx, Column(u.Button(Button{Text: "Behind", Do: func() { reached++ }})))
	})
	if d.Click("Behind", "Close", "Behind"); reached != 1 {
		t.Errorf("%d clicks got through, want only the one after closing", reached)
	}
}

func TestATooltipWaitsAndStaysInTheWindow(t *testing.T) {
	const tip = "A long explanation of what this is"
	d := drive(t, func(u *UI) []layout.Widget { return []layout.Widget{u.Tip(tip, Sized(0, 300, Blank))} })
	if d.Hover(f32.Pt(395, 295)); d.Shows(tip) {
		t.Error("it showed at once")
	}
	if d.Wait(tipDelay); !d.Shows(tip) || !d.Find(tip).Min.In(image.Rect(100, 200, 250, 280)) {
		t.Errorf("it is at %v", d.Find(tip))
	}
}

func TestChartReadsOutAndReportsThePointClicked(t *testing.T) {
	var clicked [2]int
	d := drive(t, func(u *UI) []layout.Widget {
		return []layout.Widget{u.Chart(Chart{
			Tip: "Plot", Click: func(series, i int) { clicked = [2]int{series, i} },
			Chart: chart.Chart{Y: chart.Axis{Max: 2}, Series: []chart.Series{
				{X: []float64{0, 1, 2}, Y: []float64{0, math.NaN(), 99}}, {Name: "Second", X: []float64{0, 1}, Y: []float64{2, 1}},
			}},
		})}
	})
	if d.Drag(pointer.ButtonPrimary, 0, f32.Pt(207, 61)); clicked != [2]int{1, 1} {
		t.Errorf("the click went to %v", clicked)
	}
	if d.Hover(f32.Pt(378, 8)); !d.Shows("99 at 2") {
		t.Errorf("a value off the scale cannot be read: %q", d.Text())
	}
}

func TestNumbersAsText(t *testing.T) {
	for _, c := range [][2]string{
		{Format(0.12345), "0.123"}, {Format(3500), "3500"}, {Format(1.5e-7), "1.5e-7"}, {Format(2e12), "2e12"}, {Format(math.NaN()), "–"},
		{Count(999), "999"}, {Count(1_000_050), "1,000,050"},
		{Duration(320 * time.Microsecond), "0.3 ms"}, {Duration(96 * time.Millisecond), "96 ms"}, {Duration(999700 * time.Microsecond), "1.0 s"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestALongMenuIsSearchedByTyping(t *testing.T) {
	genes, current := []string{"ABCD4", "CD40", "CD4"}, 0
	for i := range 30_000 {
		genes = append(genes, "gene"+strconv.Itoa(i))
	}
	d := drive(t, func(u *UI) []layout.Widget {
		return []layout.Widget{u.Select("gene", "Choose", genes, current, func(i int) { current = i })}
	})
	for _, c := range []struct {
		typed string
		down  int
		want  string
	}{{"cd4", 0, "CD4"}, {"cd4", 2, "ABCD4"}, {"e2999", 0, "gene2999"}, {"gene", 40, "gene40"}, {"nothing", 1, "gene40"}} {
		d.Click("Choose")
		d.Send(key.EditEvent{Text: c.typed})
		for range c.down {
			d.Key(key.NameDownArrow, 0)
		}
		d.Find(c.want)
		if d.Key(key.NameReturn, 0); genes[current] != c.want {
			t.Errorf("%q and %d steps down chose %s, want %s", c.typed, c.down, genes[current], c.want)
		}
	}
}

func TestAMenuWorksFromTheKeyboard(t *testing.T) {
	chosen := 0
	d := drive(t, func(u *UI) []layout.Widget {
		menu := u.Select("letters", "Letters", []string{"One", "Two"}, -1, func(i int) { chosen = i + 1 })
		return []layout.Widget{Pad(90, 70, menu)}
	})
	d.Drag(pointer.ButtonPrimary, 0, f32.Pt(390, 290))
	d.Router.MoveFocus(key.FocusForward)
	d.Frame()
	d.Key(key.NameReturn, 0)
	button := d.Find("Letters")
	if offset := d.Find("One").Min.Sub(image.Pt(button.Min.X, button.Max.Y)); !offset.In(image.Rect(0, 0, 10, 10)) {
		t.Errorf("the first item is %v from the foot of its button", offset)
	}
	for _, name := range []key.Name{key.NameDownArrow, key.NameDownArrow, key.NameReturn} {
		d.Key(name, 0)
	}
	if chosen != 2 || d.Shows("One") {
		t.Errorf("item %d was chosen, and the window shows\n%s", chosen, d.Text())
	}
}
