package scene

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/draw"
	"gonum.org/v1/gonum/mat"
)

// Images reads the rows of a matrix as pictures.
type Images struct {
	x      *mat.Dense
	size   image.Point
	lo, hi float64
}

// NewImages takes each row as a picture of the given size, line after line, with
// one value to a pixel or three (red, green, blue). The least value of all is black
// and the greatest white. It returns nil if the rows have another length.
func NewImages(x *mat.Dense, size image.Point) *Images {
	n, width := x.Dims()
	if size.X <= 0 || size.Y <= 0 || width != size.X*size.Y && width != 3*size.X*size.Y {
		return nil
	}
	m := &Images{x: x, size: size, lo: math.Inf(1), hi: math.Inf(-1)}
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
	return m
}

// At returns a row's picture.
func (m *Images) At(row int) *image.RGBA {
	picture := image.NewRGBA(image.Rectangle{Max: m.size})
	values, pixels := m.x.RawRowView(row), m.size.X*m.size.Y
	channels := len(values) / pixels
	for i := range pixels {
		for c := range 3 {
			if level := (values[i*channels+c%channels] - m.lo) / (m.hi - m.lo); level > 0 {
				picture.Pix[4*i+c] = uint8(255*level + 0.5)
			}
		}
		picture.Pix[4*i+3] = 0xff
	}
	return picture
}

// Tile is the place of a row's picture in a view.
type Tile struct {
	Row int
	// Bounds includes a thin frame around Picture.
	Bounds, Picture image.Rectangle
}

// tileSide is the longer side of a tile in device-independent pixels.
const tileSide = 30

// Tiles centres a picture on each row, in order, whose picture would touch no
// earlier one. With a selection only its rows have pictures.
func (v *View) Tiles() []Tile {
	if v.Images == nil || v.Gliding() {
		return nil
	}
	size := v.tileSize()
	pitch := size.Add(image.Pt(1, 1).Mul(int(math.Ceil(float64(v.Dp())))))
	// Rows out of sight compete too, and on a lattice that moves with the
	// picture, so that panning does not change which rows are chosen.
	projection := v.Projection()
	origin := image.Pt(int(projection.X), int(projection.Y)).Sub(size.Div(2))
	projection.X, projection.Y = 0, 0
	taken := lattice{pitch: pitch, cells: map[image.Point]image.Point{}}
	var tiles []Tile
	for row := range min(v.Cloud.Len(), v.Images.x.RawMatrix().Rows) {
		if !v.Cloud.Has(row) || v.Selection != nil && !v.Selection.Has(row) {
			continue
		}
		x, y := projection.Pixel(&v.Cloud.Points[row])
		at := image.Pt(int(math.Round(float64(x))), int(math.Round(float64(y))))
		bounds := image.Rectangle{Max: size}.Add(origin.Add(at))
		if taken.claim(at) && bounds.Overlaps(image.Rectangle{Max: v.Size}) {
			tiles = append(tiles, Tile{row, bounds, bounds.Inset(int(v.Dp() + 0.5))})
		}
	}
	return tiles
}

// DrawTiles draws the rows' pictures over a picture of the scene, each framed in
// its row's colour. A ringed row always shows its picture, larger and on top.
func (s *Scene) DrawTiles(dst *image.RGBA) {
	if s.Images == nil || s.Gliding() {
		return
	}
	for _, tile := range s.Tiles() {
		s.Images.draw(dst, tile, s.Color(tile.Row))
	}
	projection, size := s.Projection(), s.tileSize().Mul(2)
	for _, mark := range s.Marks {
		if mark.Shape == Ring && s.Cloud.Has(mark.Row) && mark.Row < s.Images.x.RawMatrix().Rows {
			x, y := projection.Pixel(&s.Cloud.Points[mark.Row])
			bounds := image.Rectangle{Max: size}.Add(image.Pt(int(x), int(y)).Sub(size.Div(2)))
			s.Images.draw(dst, Tile{mark.Row, bounds, bounds.Inset(int(2*s.Dp() + 0.5))}, mark.Color)
		}
	}
}

func (m *Images) draw(dst *image.RGBA, tile Tile, frame color.NRGBA) {
	draw.Draw(dst, tile.Bounds, image.NewUniform(frame), image.Point{}, draw.Src)
	picture := m.At(tile.Row)
	if tile.Picture.Size() == m.size {
		draw.Draw(dst, tile.Picture, picture, image.Point{}, draw.Src)
	} else {
		draw.BiLinear.Scale(dst, tile.Picture, picture, picture.Rect, draw.Src, nil)
	}
}

func (v *View) tileSize() image.Point {
	size := v.Images.size
	scale := tileSide * v.Dp() / float32(max(size.X, size.Y))
	return image.Pt(max(3, int(float32(size.X)*scale+0.5)), max(3, int(float32(size.Y)*scale+0.5)))
}

// lattice keeps points at least a pitch apart on one axis. Each cell can hold only one.
type lattice struct {
	pitch image.Point
	cells map[image.Point]image.Point
}

// claim adds a point if it is clear of all others.
func (l lattice) claim(at image.Point) bool {
	cell := image.Pt(floorDiv(at.X, l.pitch.X), floorDiv(at.Y, l.pitch.Y))
	for _, dy := range [...]int{0, -1, 1} {
		for _, dx := range [...]int{0, -1, 1} {
			other, ok := l.cells[cell.Add(image.Pt(dx, dy))]
			if d := other.Sub(at); ok && max(d.X, -d.X) < l.pitch.X && max(d.Y, -d.Y) < l.pitch.Y {
				return false
			}
		}
	}
	l.cells[cell] = at
	return true
}

func floorDiv(a, b int) int { return int(math.Floor(float64(a) / float64(b))) }
