// Package widgettest drives an interface through Gio's input router, with no window.
package widgettest

import (
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"gioui.org/f32"
	"gioui.org/io/event"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"
)

// Driver plays the user. Its clock moves only when it is told to.
type Driver struct {
	Router input.Router
	Size   image.Point
	Now    time.Time

	t      testing.TB
	layout func(layout.Context)
	ops    op.Ops
	began  time.Time
}

// New draws a first frame, at one pixel to the dp.
func New(t testing.TB, size image.Point, layout func(layout.Context)) *Driver {
	d := &Driver{Size: size, Now: time.Now(), t: t, layout: layout}
	d.began = d.Now
	d.Frame()
	return d
}

// Frame draws one frame.
func (d *Driver) Frame() {
	d.ops.Reset()
	d.layout(layout.Context{
		Ops: &d.ops, Now: d.Now, Source: d.Router.Source(),
		Metric: unit.Metric{PxPerDp: 1, PxPerSp: 1}, Constraints: layout.Exact(d.Size),
	})
	d.Router.Frame(&d.ops)
}

// Wait lets time pass.
func (d *Driver) Wait(pause time.Duration) {
	d.Now = d.Now.Add(pause)
	d.Frame()
}

// Send delivers events, with frames after each until it has had its effect.
func (d *Driver) Send(events ...event.Event) {
	for _, e := range events {
		if p, ok := e.(pointer.Event); ok {
			p.Source, p.Time = pointer.Mouse, d.Now.Sub(d.began)
			e = p
		}
		d.Router.Queue(e)
		d.Frame()
		d.Frame()
	}
}

// Lookup returns the bounds of the last thing drawn with that text or, failing
// that, with a tooltip that starts so. The last is the one on top.
func (d *Driver) Lookup(name string) (image.Rectangle, bool) {
	nodes := d.Router.AppendSemantics(nil)
	for _, matches := range []func(input.SemanticDesc) bool{
		func(s input.SemanticDesc) bool { return s.Label == name },
		func(s input.SemanticDesc) bool { return strings.HasPrefix(s.Description, name) },
	} {
		if found := last(nodes[0], matches); found != nil {
			return found.Bounds, true
		}
	}
	return image.Rectangle{}, false
}

// last prefers a match to those inside it.
func last(node input.SemanticNode, matches func(input.SemanticDesc) bool) *input.SemanticDesc {
	if matches(node.Desc) {
		return &node.Desc
	}
	for _, child := range slices.Backward(node.Children) {
		if found := last(child, matches); found != nil {
			return found
		}
	}
	return nil
}

// Find is Lookup, but fails the test if there is no such thing.
func (d *Driver) Find(name string) image.Rectangle {
	d.t.Helper()
	bounds, ok := d.Lookup(name)
	if !ok {
		d.t.Fatalf("nothing is called %q; there are:\n%s", name, d.Text())
	}
	return bounds
}

// Text returns all text that shows, one label to a line.
func (d *Driver) Text() string {
	var labels []string
	for _, node := range d.Router.AppendSemantics(nil) {
		if node.Desc.Label != "" {
			labels = append(labels, node.Desc.Label)
		}
	}
	return strings.Join(labels, "\n")
}

// Shows reports whether some text contains s.
func (d *Driver) Shows(s string) bool { return strings.Contains(d.Text(), s) }

// Middle returns the centre of the thing with a name.
func (d *Driver) Middle(name string) f32.Point {
	d.t.Helper()
	bounds := d.Find(name)
	return layout.FPt(bounds.Min.Add(bounds.Max)).Div(2)
}

// Click clicks each of the named things in turn, too slowly to make a double click.
func (d *Driver) Click(names ...string) {
	d.t.Helper()
	for _, name := range names {
		d.Now = d.Now.Add(time.Second)
		d.Drag(pointer.ButtonPrimary, 0, d.Middle(name))
	}
}

// Hover moves the pointer.
func (d *Driver) Hover(at f32.Point) { d.Send(pointer.Event{Kind: pointer.Move, Position: at}) }

// Drag presses a button at the first point and releases it at the last. With one point it is a click.
func (d *Driver) Drag(button pointer.Buttons, modifiers key.Modifiers, path ...f32.Point) {
	d.Hover(path[0])
	d.Send(pointer.Event{Kind: pointer.Press, Position: path[0], Buttons: button, Modifiers: modifiers})
	for _, at := range path[1:] {
		d.Send(pointer.Event{Kind: pointer.Move, Position: at, Buttons: button, Modifiers: modifiers})
	}
	d.Send(pointer.Event{Kind: pointer.Release, Position: path[len(path)-1], Modifiers: modifiers})
}

// Scroll turns the wheel over a point, by some pixels downwards.
func (d *Driver) Scroll(at f32.Point, pixels float32) {
	d.Hover(at)
	d.Send(pointer.Event{Kind: pointer.Scroll, Position: at, Scroll: f32.Pt(0, pixels)})
}

// Key presses and releases a key.
func (d *Driver) Key(name key.Name, modifiers key.Modifiers) {
	d.Send(key.Event{Name: name, Modifiers: modifiers}, key.Event{Name: name, Modifiers: modifiers, State: key.Release})
}

// Type replaces the text of the field with a name.
func (d *Driver) Type(name, text string) {
	d.t.Helper()
	d.Click(name)
	d.Send(key.EditEvent{Range: key.Range{End: 1 << 20}, Text: text})
}

// Enter is Type, and then the Return key.
func (d *Driver) Enter(name, text string) {
	d.t.Helper()
	d.Type(name, text)
	d.Key(key.NameReturn, 0)
}
