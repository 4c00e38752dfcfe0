package figure

import (
	"errors"
	"image"
	"io"

	imagedraw "golang.org/x/image/draw"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Strip is a titled sequence of pictures of one size, each over its caption. A long one takes several lines.
type Strip struct {
	Title    string
	Pictures []*image.RGBA
	Captions []string
}

// Write writes the figure.
func (s Strip) Write(w io.Writer, format Format) error {
	const side, gap, mostInLine = 38, 3, 12
	if len(s.Pictures) == 0 {
		return errors.New("there are no pictures to draw")
	}
	pixels := s.Pictures[0].Rect.Size()
	longer := max(pixels.X, pixels.Y)
	size := vg.Point{X: vg.Length(pixels.X), Y: vg.Length(pixels.Y)}.Scale(side / vg.Length(longer))
	pitch := vg.Point{X: side + gap, Y: size.Y + legendLine + gap}
	lines := (len(s.Pictures) + mostInLine - 1) / mostInLine
	width := max(vg.Length(min(len(s.Pictures), mostInLine))*pitch.X-gap, min(Text(11).Width(printable(s.Title)), chartsWidth))
	return Write(w, format, width+2*margin, vg.Length(lines)*pitch.Y+titleBand+2*margin, func(page draw.Canvas) {
		page = draw.Crop(page, margin, -margin, margin, -margin)
		label(page, vg.Point{X: page.Min.X, Y: page.Max.Y - 6}, width+1, 11, Ink, s.Title)
		for i, picture := range s.Pictures {
			corner := vg.Point{X: page.Min.X + vg.Length(i%mostInLine)*pitch.X, Y: page.Max.Y - titleBand - vg.Length(i/mostInLine)*pitch.Y - size.Y}
			page.DrawImage(vg.Rectangle{Min: corner, Max: corner.Add(size)}, enlarged(picture, max(1, 128/longer)))
			label(page, corner.Sub(vg.Point{Y: legendLine / 2}), side, 7, Muted, s.Captions[i])
		}
	})
}

// enlarged repeats each pixel, since viewers blur a small picture when they stretch it.
func enlarged(picture *image.RGBA, factor int) *image.RGBA {
	large := image.NewRGBA(image.Rectangle{Max: picture.Rect.Size().Mul(factor)})
	imagedraw.NearestNeighbor.Scale(large, large.Rect, picture, picture.Rect, imagedraw.Src, nil)
	return large
}
