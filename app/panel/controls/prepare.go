package controls

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
)

// preparation shows the steps from the columns to the features. It is nil for a made-up shape and for distances.
func (c *Panel) preparation() layout.Widget {
	u, s, setup := c.ui, c.ws.Sample, c.ws.History.Setup()
	if s == nil || s.Data.Distances || s.Source.Path != setup.Source.Path {
		return nil
	}
	steps := setup.Preparation.For(s.Data)
	taken := len(workspace.StepNames(s.Steps()))
	if s.HasTruth() && taken == 0 && c.stepsOpen == nil {
		return nil
	}
	open := *cmp.Or(c.stepsOpen, new(taken > 0))
	arrow := icons.NavigationChevronRight
	if open {
		arrow = icons.NavigationExpandMore
	}
	summary := []string{"none", "1 step", strconv.Itoa(taken) + " steps"}[min(taken, 2)]
	heading := u.Clickable("controls/preparation", "Preparation", "Show or hide the steps that are taken before distances are measured", false, func() { c.stepsOpen = new(!open) },
		widget.Sized(0, theme.Row, widget.Middle(widget.Line(0, 1, u.Icon(arrow, u.Muted), u.Label("Preparation"), u.Label(summary, widget.Muted)))))
	if !open {
		return heading
	}
	change := func(edit func(*compute.Preparation)) {
		c.stepsOpen = new(true)
		c.ws.History.Change(func(s *workspace.Setup) {
			s.Preparation = steps
			edit(&s.Preparation)
		})
	}
	return widget.Column(heading,
		u.Labelled("Preset", c.presets(steps)),
		widget.Line(12, -1,
			u.Toggle("controls/normalize", "Row totals", "Scale each row to the median total", steps.Normalize,
				func(on bool) { change(func(p *compute.Preparation) { p.Normalize = on }) }),
			u.Toggle("controls/log", "Log", "Replace each value x by log(1 + x)", steps.Log,
				func(on bool) { change(func(p *compute.Preparation) { p.Log = on }) })),
		u.Labelled("Variable", c.countField("controls/variable", "Keep only so many columns, those of most variance", steps.Variable, 100,
			func(n int) { change(func(p *compute.Preparation) { p.Variable = n }) })),
		u.Labelled("Angles", c.angles(steps.Periodic, func(angles []string) { change(func(p *compute.Preparation) { p.Periodic = angles }) })),
		u.Labelled("PCA axes", c.countField("controls/pca", "Replace the columns by so many principal axes", steps.PCA, 10,
			func(n int) { change(func(p *compute.Preparation) { p.PCA = n }) })),
	)
}

// presets offers the usual sets of steps, and names the one that the present steps are.
func (c *Panel) presets(steps compute.Preparation) layout.Widget {
	presets := []compute.Preset{compute.NoPreset, compute.Counts}
	current := slices.IndexFunc(presets, func(preset compute.Preset) bool {
		return reflect.DeepEqual(steps, compute.Preparation{Rows: steps.Rows, Standardize: steps.Standardize, Preset: preset}.For(c.ws.Sample.Data))
	})
	return c.ui.Select("controls/preset", "The usual steps: for counts, row totals, log, 2,000 variable columns and 50 principal axes", []string{"None", "Counts"}, current, func(i int) {
		c.stepsOpen = new(true)
		c.ws.History.Change(func(s *workspace.Setup) { s.UsePreset(presets[i]) })
	})
}

// countField is for a step that 0 turns off.
func (c *Panel) countField(id widget.ID, tip string, count int, step float64, set func(int)) layout.Widget {
	n := widget.Number{ID: id, Tip: tip + ". Leave it empty to skip this step", Value: float64(count), Max: math.MaxInt32, Integer: true, Step: step,
		Set: func(value float64) { set(int(value)) }, Clear: func() { set(0) }}
	if count == 0 {
		n.Auto = "off"
	}
	return c.ui.Number(n)
}

// angles is a menu of the features, in which those that wrap around are checked.
func (c *Panel) angles(angles []string, set func([]string)) layout.Widget {
	d := c.ws.Sample.Data
	var names []string
	for _, angle := range angles {
		names = append(names, compute.AngleName(angle))
	}
	button := widget.Button{ID: "controls/angles", Text: cmp.Or(strings.Join(names, ", "), "None"), Tip: "Choose the columns that are angles, in radians or degrees"}
	return c.ui.Menu(button, func() (items []widget.Item) {
		place := map[int]int{}
		for at, name := range names {
			if j, err := d.Feature(name); err == nil {
				place[j] = at
			}
		}
		for j, feature := range d.Features {
			at, isAngle := place[j]
			items = append(items, widget.Item{Text: feature, Checked: isAngle, Do: func() {
				if isAngle {
					set(slices.Concat(angles[:at], angles[at+1:]))
				} else {
					set(append(slices.Clip(angles), feature))
				}
			}})
		}
		return items
	})
}
