package figure

import (
	"cmp"
	"context"
	"image"
	"image/color"
	"image/gif"
	"io"
	"slices"
	"time"

	"github.com/unroll-app/unroll/render/colormap"
	"github.com/unroll-app/unroll/render/scene"
)

// Animation collects sheets of one layout as the frames of a looping GIF.
type Animation struct {
	// Render overwrites a picture of a scene's size with the scene.
	Render func(*image.RGBA, scene.Scene) error

	file gif.GIF
	last Sheet
}

// GlideTo appends frames in which the points glide from the last sheet, if there was one, to s, and rest there.
func (a *Animation) GlideTo(ctx context.Context, s Sheet) error {
	const steps, step, rest = 6, 50 * time.Millisecond, 1100 * time.Millisecond
	for i := 1; i < steps && len(a.last.Panels) == len(s.Panels); i++ {
		between := s
		between.Panels = slices.Clone(s.Panels)
		for j := range between.Panels {
			view := &between.Panels[j].Scene.View
			view.From = a.last.Panels[j].Scene.Cloud
			view.Remaining = scene.Ease(float64(i) / steps)
		}
		if err := cmp.Or(a.add(between, step), ctx.Err()); err != nil {
			return err
		}
	}
	a.last = s
	return a.add(s, rest)
}

func (a *Animation) add(s Sheet, shown time.Duration) error {
	picture, err := s.Raster(a.Render)
	if err != nil {
		return err
	}
	a.file.Image = append(a.file.Image, quantize(picture, palette(s)))
	a.file.Delay = append(a.file.Delay, int(shown/(10*time.Millisecond)))
	a.file.Config.Width = max(a.file.Config.Width, picture.Rect.Dx())
	a.file.Config.Height = max(a.file.Config.Height, picture.Rect.Dy())
	return nil
}

// Write writes the GIF. A frame whose legend is shorter than another's is padded, so that it hides all of the one before.
func (a *Animation) Write(w io.Writer) error {
	for _, frame := range a.file.Image {
		frame.Pix = append(frame.Pix, make([]uint8, (a.file.Config.Height-frame.Rect.Dy())*frame.Stride)...)
		frame.Rect.Max.Y = a.file.Config.Height
	}
	return gif.EncodeAll(w, &a.file)
}

// palette holds white, the greys of the lettering, and the colours of lines and legends as a point's
// rim, its middle and its smooth edge show them. So colours neither dither nor flicker.
func palette(s Sheet) color.Palette {
	const greys, rampHues = 31, 56
	var colors color.Palette
	for i := range greys {
		colors = append(colors, color.Gray{Y: uint8(255 - 255*i/(greys-1))})
	}
	hues := []color.NRGBA{colormap.Category(0)}
	legends := s.legends()
	add := func(hue color.NRGBA) {
		if !slices.Contains(hues, hue) && len(hues) < 256-greys {
			hues = append(hues, hue)
		}
	}
	for _, key := range s.keys() {
		add(key.Color)
	}
	spareHues := rampHues - len(hues)
	for _, legend := range legends {
		if legend.Ramp != nil {
			steps := max(2, spareHues/len(legends))
			for i := range steps {
				add(legend.Ramp.At(float64(i) / float64(steps-1)))
			}
		}
		for _, class := range legend.Classes {
			add(class.Color)
		}
	}
	shades := (256 - greys) / len(hues)
	tints := max(1, shades-1)
	for _, hue := range hues {
		if shades > 1 {
			colors = append(colors, colormap.Mix(hue, colormap.RGB(0), 0.18))
		}
		for i := range tints {
			colors = append(colors, colormap.Mix(hue, Paper, float64(i)/float64(tints)))
		}
	}
	return colors
}

// quantize maps each pixel to the nearest colour, which it looks up once for all that agree in six bits a channel.
func quantize(picture *image.RGBA, colors color.Palette) *image.Paletted {
	out := image.NewPaletted(picture.Rect, colors)
	known := make([]int16, 1<<18)
	for i := range out.Pix {
		r, g, b := picture.Pix[4*i]>>2, picture.Pix[4*i+1]>>2, picture.Pix[4*i+2]>>2
		slot := &known[int(r)<<12|int(g)<<6|int(b)]
		if *slot == 0 {
			*slot = 1 + int16(colors.Index(color.RGBA{R: r<<2 | r>>4, G: g<<2 | g>>4, B: b<<2 | b>>4, A: 0xff}))
		}
		out.Pix[i] = uint8(*slot - 1)
	}
	return out
}
