package scene

import (
	"image"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Images reads the rows of a matrix as pictures.
type Images struct {
	// ByColumn says that a row runs down the picture's columns instead, one colour after another.
	ByColumn bool

	x      *mat.Dense
	size   image.Point
	lo, hi float64
	// drawn says that the pictures are strokes of grey on a plain ground, which is black unless light is set.
	drawn, light bool
	shuffled     []uint32
}

// NewImages takes each row as a picture of the given size, line after line, with
// one value to a pixel or three (red, green, blue). The least value of all is black
// and the greatest white. It returns nil if the rows have another length.
func NewImages(x *mat.Dense, size image.Point) *Images {
	if size.X <= 0 || size.Y <= 0 {
		return nil
	}
	n, width := x.Dims()
	if width != size.X*size.Y && width != 3*size.X*size.Y {
		return nil
	}
	m := &Images{x: x, size: size, lo: math.Inf(1), hi: math.Inf(-1), shuffled: Shuffled(n)}
	for row := range n {
		for _, value := range x.RawRowView(row) {
			if value < m.lo {
				m.lo = value
			}
			if value > m.hi {
				m.hi = value
			}
		}
	}
	const leastGround = 0.45
	black, white := m.share(m.lo), m.share(m.hi)
	m.light = white > black
	m.drawn = width == size.X*size.Y && max(black, white) > leastGround
	return m
}

// share estimates the fraction of all pixels that have a value.
func (m *Images) share(value float64) float64 {
	const sampled = 100
	n, width := m.x.Dims()
	count, found := min(n, sampled), 0
	for i := range count {
		found += floats.Count(func(v float64) bool { return v == value }, m.x.RawRowView(Sample(i, count, n)))
	}
	return float64(found) / float64(count*width)
}

// Altered returns the images with other values for their pixels, which are clipped to the present black and white.
func (m *Images) Altered(x *mat.Dense) *Images {
	altered := *m
	altered.x = x
	return &altered
}

// At returns a row's picture.
func (m *Images) At(row int) *image.RGBA {
	return m.fill(m.blank(), row)
}

func (m *Images) blank() *image.RGBA { return image.NewRGBA(image.Rectangle{Max: m.size}) }

// fill overwrites a blank with a row's picture, and returns it.
func (m *Images) fill(picture *image.RGBA, row int) *image.RGBA {
	clear(picture.Pix)
	values, pixels := m.x.RawRowView(row), m.size.X*m.size.Y
	channels := len(values) / pixels
	for i := range pixels {
		for c := range 3 {
			at := i*channels + c%channels
			if m.ByColumn {
				at = c%channels*pixels + i%m.size.X*m.size.Y + i/m.size.X
			}
			if level := (values[at] - m.lo) / (m.hi - m.lo); level > 0 {
				picture.Pix[4*i+c] = uint8(255*min(level, 1) + 0.5)
			}
		}
		picture.Pix[4*i+3] = 0xff
	}
	return picture
}
