package controls

import (
	"slices"
	"unicode/utf8"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
)

// sharedParameters are set for all methods at once, at the top of the section.
var sharedParameters = []string{"dims", "repair"}

func (c *Panel) methodsSection() layout.Widget {
	u, ws := c.ui, c.ws
	rows := []layout.Widget{
		u.Labelled("Dimensions", c.parameterField("", describe.Parameter("dims"))),
		u.Labelled("All k", c.parameterField("", describe.Parameter("k"))),
		c.parameterSwitch("", describe.Parameter("repair"), "Repair short circuits"),
	}
	for _, v := range ws.Grid.Views {
		if v.Stored == "" {
			rows = append(rows, c.methodRows(v)...)
		}
	}
	rows = append(rows, c.storedRows()...)
	return widget.Column(append(rows,
		u.Menu(widget.Button{ID: "controls/choose-methods", Text: "Choose methods", Tip: "Add a method to the grid, or take one out"}, c.methodChoices),
		u.Toggle("controls/timed", "Time each alone", "Run the methods one at a time with nothing shared, so that their times can be compared",
			ws.History.Setup().Timed, func(on bool) { ws.History.Change(func(s *workspace.Setup) { s.Timed = on }) }))...)
}

// storedRows offers a view of each embedding that came with the data.
func (c *Panel) storedRows() (rows []layout.Widget) {
	shown := c.ws.History.Setup().Stored
	names := slices.Clone(shown) // One that the data no longer holds must still be closed.
	if s := c.ws.Sample; s != nil {
		for _, e := range s.Data.Embeddings {
			names = append(names, e.Name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		show := func(on bool) {
			c.ws.History.Change(func(s *workspace.Setup) {
				if s.Stored = slices.DeleteFunc(s.Stored, func(other string) bool { return other == name }); on {
					s.Stored = append(s.Stored, name)
				}
			})
		}
		rows = append(rows, c.ui.Toggle("controls/stored/"+name, "Stored "+name, "Show and score this embedding from the file", slices.Contains(shown, name), show))
	}
	return rows
}

func (c *Panel) methodChoices() (items []widget.Item) {
	for _, info := range compute.Methods() {
		shown := c.ws.Grid.View(string(info.Method)) != nil
		items = append(items, widget.Item{Text: info.Title, Tip: info.Summary, Checked: shown, Do: func() { c.ws.History.Show(info.Method, !shown) }})
	}
	return items
}

// methodRows shows a method's main parameter beside its name, and the others when it is expanded.
func (c *Panel) methodRows(v *workspace.View) []layout.Widget {
	u, m := c.ui, v.Options.Method
	if m == "" {
		remove := func() {
			c.ws.History.Change(func(s *workspace.Setup) {
				s.Embeddings = slices.DeleteFunc(s.Embeddings, func(path string) bool { return path == v.Path })
			})
		}
		return []layout.Widget{widget.Spread(u.Label(v.Title), u.IconButton("controls/close/"+v.ID, icons.NavigationClose, "Close this view", remove))}
	}
	names := slices.DeleteFunc(slices.Clone(workspace.MethodInfo(m).Params), func(name string) bool {
		return slices.Contains(sharedParameters, name)
	})
	if i := slices.Index(names, "radius"); i > 0 && v.Options.Radius > 0 && c.Expanded != v.ID {
		names[0] = names[i]
	}
	if i := slices.Index(names, "kernel"); i > 0 && v.Result != nil && v.Result.Embedding.Options.Kernel == compute.AdaptiveKernel && c.Expanded != v.ID {
		names[0] = names[i]
	}
	arrow, next := icons.NavigationChevronRight, v.ID
	if c.Expanded == v.ID {
		arrow, next = icons.NavigationExpandMore, ""
	}
	if len(names) == 0 {
		return []layout.Widget{widget.Row(widget.Sized(theme.Icon-theme.Tight, theme.Row, widget.Blank), u.Label(describe.Short(v.Title)))}
	}
	name := widget.Sized(0, theme.Row, widget.Middle(widget.Line(0, 1, u.Icon(arrow, u.Muted), u.Label(describe.Short(v.Title)))))
	line := func(lead layout.Widget, p compute.Parameter) layout.Widget {
		return widget.Spread(lead, u.Label(p.Title, widget.Muted), widget.Sized(100, 0, c.parameterField(m, p)))
	}
	expand := func() { c.Expanded, c.ws.Look.Focus = next, v.ID }
	heading := u.Clickable("controls/expand/"+v.ID, v.Title, "Show or hide all of this method's parameters", false, expand, name)
	main := describe.Parameter(names[0])
	rows := []layout.Widget{line(heading, main)}
	if utf8.RuneCountInString(main.Title) > 2 { // Only a symbol fits beside the name.
		rows = []layout.Widget{heading, line(widget.Blank, main)}
	}
	if c.Expanded != v.ID {
		return rows
	}
	var switches []layout.Widget
	for _, name := range names[1:] {
		if p := describe.Parameter(name); p.Switch {
			switches = append(switches, c.parameterSwitch(m, p, p.Title))
		} else {
			rows = append(rows, line(widget.Blank, p))
		}
	}
	return append(rows, widget.Pad(theme.Icon, 0, widget.Wrapped(12, switches...)))
}

// targets lists the views that a control of a method, or of all if m is empty, acts on.
func (c *Panel) targets(m compute.Method, p compute.Parameter) []*workspace.View {
	return slices.DeleteFunc(slices.Clone(c.ws.Grid.Views), func(v *workspace.View) bool {
		return v.Options.Method == "" || m != "" && v.Options.Method != m || !workspace.Takes(v.Options.Method, p.Name)
	})
}

func (c *Panel) parameterSwitch(m compute.Method, p compute.Parameter, text string) layout.Widget {
	views := c.targets(m, p)
	// A remedy sets it for one method, and a click should then bring the others along.
	on := len(views) > 0 && !slices.ContainsFunc(views, func(v *workspace.View) bool { return v.Options.Get(p.Name) == 0 })
	set := func(on bool) {
		value := 0.0
		if on {
			value = 1
		}
		c.ws.History.Set(m, p.Name, value)
	}
	if len(views) == 0 {
		set = nil
	}
	return c.ui.Toggle(parameterID(m, p), text, widget.Sentence(p.Help), on, set)
}

// parameterChoice offers a parameter's named values, after the one that leaves it to be chosen.
func (c *Panel) parameterChoice(m compute.Method, p compute.Parameter, owner string) layout.Widget {
	current := 0
	if views := c.targets(m, p); len(views) > 0 {
		current = int(views[0].Options.Get(p.Name))
	}
	set := func(choice int) { c.ws.History.Set(m, p.Name, float64(choice)) }
	return c.ui.Select(parameterID(m, p), owner+": "+p.Help, append([]string{"auto"}, p.Choices...), current, set)
}

// parameterField shows what was set or, muted, what was chosen in its place.
func (c *Panel) parameterField(m compute.Method, p compute.Parameter) layout.Widget {
	set := func(value float64) { c.ws.History.Set(m, p.Name, value) }
	owner := "All methods"
	if m != "" {
		owner = workspace.MethodInfo(m).Title
	}
	if p.Choices != nil {
		return c.parameterChoice(m, p, owner)
	}
	n := widget.Number{
		ID:  parameterID(m, p),
		Tip: owner + ": " + p.Help + ". Leave it empty for the default",
		Min: p.Min, Max: p.Max, Integer: p.Integer, Set: func(value float64) { set(p.Typed(value)) }, Clear: func() { set(0) },
	}
	switch p.Name {
	case "radius", "sigma2", "width":
		n.Factor = 1.25
	case "perplexity":
		n.Step = 5
	case "min-dist":
		n.Step = 0.1
	case "alpha":
		n.Step = 0.25
	case "landmarks":
		n.Step = 100
	}
	views := c.targets(m, p)
	if len(views) == 0 {
		n.Auto = "–"
		return c.ui.Number(n)
	}
	if p.Name == "k" && c.ws.History.Setup().Vary.Variant == compute.VaryK {
		n.Tip = owner + ": " + p.Help + ". The level sets it for all methods"
		n.Value = c.ws.Levels.Current()
		n.Set = c.ws.Levels.Set
		n.Clear = nil
		return c.ui.Number(n)
	}
	first := views[0]
	alike := func(value func(*workspace.View) float64) bool {
		return !slices.ContainsFunc(views, func(v *workspace.View) bool { return value(v) != value(first) })
	}
	asked := func(v *workspace.View) float64 { return v.Options.Get(p.Name) }
	used := func(v *workspace.View) float64 {
		if asked(v) != 0 || v.Result == nil {
			return asked(v)
		}
		return v.Result.Chosen.Get(p.Name)
	}
	switch n.Value = used(first); {
	case !alike(asked):
		n.Auto = "mixed"
	case asked(first) != 0 || p.Name == "alpha":
	case !alike(used) || first.Result == nil:
		n.Auto = "auto"
	case n.Value == 0:
		n.Auto, n.Value = "off", startingValue(first, p.Name)
	default:
		if n.Auto = widget.Format(n.Value); len(n.Auto) <= 6 {
			n.Auto = "auto " + n.Auto
		}
	}
	return c.ui.Number(n)
}

// startingValue is where the steps of a parameter begin if it is not in use.
func startingValue(v *workspace.View, name string) float64 {
	switch name {
	case "k":
		return 10
	case "width":
		return 1
	case "landmarks":
		return 400
	}
	if name == "sigma2" {
		return v.Result.LongEdge * v.Result.LongEdge
	}
	return v.Result.LongEdge
}

func parameterID(m compute.Method, p compute.Parameter) widget.ID {
	return "controls/" + string(m) + "/" + p.Name
}
