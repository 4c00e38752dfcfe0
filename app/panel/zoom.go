package panel

import (
	"fmt"
	"slices"

	"gioui.org/io/key"
	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/panel/command"
	"github.com/unroll-app/unroll/app/workspace"
)

// zoomSteps are the sizes that the interface can have, in percent of the system's.
var zoomSteps = []int{70, 80, 90, 100, 110, 125, 150, 175, 200, 250, 300}

// The layout needs this many dp.
const leastWidth, leastHeight = 1024, 576

// zoom sizes the interface as the user prefers, as far as the window has room.
type zoom struct {
	ws *workspace.Workspace
	// step is the place in zoomSteps of the size in use, and limit that of the largest that fits.
	step, limit int
}

// apply scales a frame's units.
func (z *zoom) apply(gtx *layout.Context) {
	size := layout.FPt(gtx.Constraints.Max).Div(gtx.Metric.PxPerDp)
	atMost := func(percent int) int {
		beyond, _ := slices.BinarySearch(zoomSteps, percent+1)
		return max(beyond-1, 0)
	}
	z.limit = atMost(max(100, int(100*min(size.X/leastWidth, size.Y/leastHeight))))
	z.step = min(atMost(z.ws.Preferences.Zoom), z.limit)
	factor := float32(zoomSteps[z.step]) / 100
	gtx.Metric.PxPerDp *= factor
	gtx.Metric.PxPerSp *= factor
}

func (z *zoom) set(step int) {
	if step > z.limit && step < len(zoomSteps) {
		z.ws.Notices.Say("The window has no room for a larger interface")
		return
	}
	z.step = min(max(step, 0), z.limit)
	z.ws.Preferences.SetZoom(zoomSteps[z.step])
	z.ws.Notices.Say(fmt.Sprintf("The interface is at %d%%", zoomSteps[z.step]))
}

func (z *zoom) commands() []command.Command {
	commands := []command.Command{
		{ID: "larger", Title: "Larger interface", Tip: "Enlarge the text and the controls", Key: "+", Do: func() { z.set(z.step + 1) }},
		{ID: "smaller", Title: "Smaller interface", Tip: "Shrink the text and the controls", Key: "-", Do: func() { z.set(z.step - 1) }},
		{ID: "usual-size", Title: "Usual size", Tip: "Give the text and the controls the system's size", Key: "0", Do: func() { z.set(slices.Index(zoomSteps, 100)) }},
	}
	for i := range commands {
		c := &commands[i]
		c.Menu, c.Modifiers, c.Anywhere = command.View, key.ModShortcut, true
	}
	return commands
}
