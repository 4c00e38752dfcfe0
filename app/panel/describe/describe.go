// Package describe holds the words and colours by which all panels and exports name the same things.
package describe

import (
	"fmt"
	"image/color"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gioui.org/layout"
	"gioui.org/op/paint"
	"gioui.org/unit"

	"github.com/unroll-app/unroll/app/study"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/colormap"
)

// Data names what is open.
func Data(ws *workspace.Workspace) string {
	if path := ws.History.Setup().Source.Path; path == "-" {
		return "Standard input"
	} else if path != "" {
		return filepath.Base(path)
	}
	return BuiltIn(ws.History.Setup().Info())
}

// BuiltIn names a built-in data set.
func BuiltIn(info dataset.Info) string {
	if info.Study {
		return "Roll: " + strings.ToLower(info.Title)
	}
	return info.Title
}

// Level gives the current level with its name.
func Level(ws *workspace.Workspace) string {
	return ws.Levels.Name() + " = " + widget.Format(ws.Levels.Current())
}

// DataAtLevel names what is open, with its level if it has any.
func DataAtLevel(ws *workspace.Workspace) string {
	if len(ws.Levels.All()) == 0 {
		return Data(ws)
	}
	return Data(ws) + " (" + Level(ws) + ")"
}

// Shape gives the size of the input, and the axes that it is drawn on.
func Shape(input *workspace.View) string {
	r := input.Result
	_, columns := r.Sample.AtLevel.Matrix().Dims()
	caption := fmt.Sprintf("%s × %s", widget.Count(r.Sample.Len()), widget.Count(columns))
	switch axes := input.Axes(); {
	case len(axes) > 0:
		var names []string
		for _, column := range axes {
			names = append(names, r.Sample.AtLevel.Features[column])
		}
		caption += ", on " + strings.Join(names, ", ")
	case r.Embedding != nil:
		caption += ", on its principal axes"
	}
	return caption
}

// Parameters lists the few that shape an embedding.
func Parameters(o compute.Options) string {
	var parts []string
	for _, name := range []string{"k", "radius", "sigma2", "t", "alpha", "perplexity"} {
		if value := o.Get(name); value != 0 && (name != "t" || value != 1) {
			parts = append(parts, Parameter(name).Title+" "+widget.Format(value))
		}
	}
	if o.Kernel == compute.AdaptiveKernel {
		parts = append(parts, "adaptive")
	}
	if o.Repair {
		parts = append(parts, "repaired")
	}
	return strings.Join(parts, "  ")
}

// TimeTip explains what the methods' times measure.
func TimeTip(ws *workspace.Workspace) string {
	if ws.History.Setup().Timed {
		return "The time that this method took alone, with its own neighbour search"
	}
	return "The time until this embedding was ready. The methods run at once and share their neighbour search"
}

// Parameter returns the one with a name, which must exist.
func Parameter(name string) compute.Parameter {
	all := compute.Parameters()
	return all[slices.IndexFunc(all, func(p compute.Parameter) bool { return p.Name == name })]
}

// Short abridges a method's title where there is little room.
func Short(title string) string {
	return strings.TrimSuffix(strings.TrimSuffix(title, " eigenmaps"), " map")
}

// Color is the colour of a view's curves. Another tool's view has none, and is drawn in plain ink.
func Color(v *workspace.View) color.NRGBA {
	if v.Options.Method == "" {
		return color.NRGBA{}
	}
	return colormap.Category(study.Index(string(v.Options.Method)))
}

// Picture shows a row that is an image, at a size. It is nil for other data.
func Picture(u *widget.UI, id widget.ID, s *workspace.Sample, row int, side unit.Dp) layout.Widget {
	type upload struct {
		sample  *workspace.Sample
		row     int
		picture paint.ImageOp
	}
	if s.Images == nil {
		return nil
	}
	last := widget.State[upload](u, id)
	if last.sample != s || last.row != row {
		*last = upload{s, row, paint.NewImageOp(s.Images.At(row))}
	}
	return u.Tip("The image of row "+strconv.Itoa(s.Row(row)), widget.Sized(side, side, widget.Picture(last.picture)))
}

// Offers shows a button for each of some remedies.
func Offers(u *widget.UI, offers []workspace.Offer) layout.Widget {
	var buttons []layout.Widget
	for _, offer := range offers {
		buttons = append(buttons, u.Button(widget.Button{ID: "offer", Text: offer.Label, Tip: "Apply this remedy. Undo takes it back", Color: u.Accent, Do: offer.Do}))
	}
	return widget.Wrapped(theme.Tight, buttons...)
}
