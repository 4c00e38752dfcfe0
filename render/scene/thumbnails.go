package scene

import (
	"image"
	"image/color"
	"math"
	"slices"

	"golang.org/x/image/draw"

	"github.com/unroll-app/unroll/render/colormap"
)

// Thumbnail is the place of a row's picture in a view.
type Thumbnail struct {
	Row int
	// Bounds includes any frame around Picture.
	Bounds, Picture image.Rectangle
}

// thumbnailSide is the longer side of a thumbnail in device-independent pixels.
const thumbnailSide = 24

// Thumbnails centres a picture on each row, in a fixed shuffled order, whose picture would
// touch no earlier one. With a selection only its rows have pictures.
func (v *View) Thumbnails() []Thumbnail {
	if v.Images == nil || v.Gliding() {
		return nil
	}
	size := v.thumbnailSize()
	pitch := size.Add(image.Pt(1, 1).Mul(int(math.Ceil(float64(v.Dp())))))
	// Rows out of sight compete too, and on a lattice that moves with the
	// picture, so that panning does not change which rows are chosen.
	projection := v.Projection()
	origin := image.Pt(int(projection.X), int(projection.Y)).Sub(size.Div(2))
	projection.X, projection.Y = 0, 0
	taken := lattice{pitch: pitch, cells: map[image.Point]image.Point{}}
	frame := int(v.Dp() + 0.5)
	if v.Images.drawn {
		frame = 0
	}
	var thumbnails []Thumbnail
	for _, index := range v.Images.shuffled {
		row := int(index)
		if !v.Cloud.Has(row) || v.Selection != nil && !v.Selection.Has(row) {
			continue
		}
		x, y := projection.Pixel(&v.Cloud.Points[row])
		at := image.Pt(int(math.Round(float64(x))), int(math.Round(float64(y))))
		bounds := image.Rectangle{Max: size}.Add(origin.Add(at))
		if taken.claim(at) && bounds.Overlaps(image.Rectangle{Max: v.Size}) {
			thumbnails = append(thumbnails, Thumbnail{row, bounds, bounds.Inset(frame)})
		}
	}
	return thumbnails
}

// DrawThumbnails draws the rows' pictures over a picture of the scene, each in
// its row's colour or its mark's. A ringed row always shows its picture, larger and on top.
func (s *Scene) DrawThumbnails(dst *image.RGBA) {
	if s.Images == nil || s.Gliding() {
		return
	}
	paint := s.thumbnailPainter(dst)
	for _, thumbnail := range s.Thumbnails() {
		frame := s.Color(thumbnail.Row)
		if i := slices.IndexFunc(s.Marks, func(m Mark) bool { return m.Row == thumbnail.Row }); i >= 0 {
			frame = s.Marks[i].Color
			thumbnail.Picture = thumbnail.Bounds.Inset(int(2*s.Dp() + 0.5))
		}
		paint(thumbnail, frame)
	}
	size := s.thumbnailSize().Mul(2)
	for _, mark := range s.Marks {
		if x, y, visible := s.Locate(mark.Row); visible && mark.Shape == Ring && mark.Row < s.Images.x.RawMatrix().Rows {
			bounds := image.Rectangle{Max: size}.Add(image.Pt(int(x), int(y)).Sub(size.Div(2)))
			paint(Thumbnail{mark.Row, bounds, bounds.Inset(int(2*s.Dp() + 0.5))}, mark.Color)
		}
	}
}

// thumbnailPainter returns a function that draws one thumbnail after another in the same working memory.
func (v *View) thumbnailPainter(dst *image.RGBA) func(Thumbnail, color.NRGBA) {
	picture, scalers := v.Images.blank(), map[image.Point]draw.Scaler{}
	return func(thumbnail Thumbnail, frame color.NRGBA) {
		from, to := picture.Rect.Size(), thumbnail.Picture.Size()
		if scalers[to] == nil {
			scalers[to] = draw.ApproxBiLinear
			if from.X > 2*to.X {
				scalers[to] = draw.BiLinear.NewScaler(to.X, to.Y, from.X, from.Y) // Slower, but it skips no pixel.
			}
		}
		draw.Draw(dst, thumbnail.Bounds, image.NewUniform(frame), image.Point{}, draw.Src)
		scalers[to].Scale(dst, thumbnail.Picture, v.fillThumbnail(picture, thumbnail.Row), picture.Rect, draw.Src, nil)
	}
}

// ThumbnailImage returns a row's picture as its thumbnail shows it. The plain ground of a drawing
// takes on the row's colour. What is darker stays darker in either theme, so no picture becomes a negative.
func (v *View) ThumbnailImage(row int) *image.RGBA { return v.fillThumbnail(v.Images.blank(), row) }

func (v *View) fillThumbnail(picture *image.RGBA, row int) *image.RGBA {
	v.Images.fill(picture, row)
	if !v.Images.drawn {
		return picture
	}
	black, white := colormap.RGB(0), colormap.RGB(0xffffff)
	if v.Images.light {
		white = colormap.Mix(white, v.Color(row), 0.4)
	} else {
		black = colormap.Mix(black, v.Color(row), 0.72)
	}
	for pixel := range slices.Chunk(picture.Pix, 4) {
		c := colormap.Mix(black, white, float64(pixel[0])/255)
		pixel[0], pixel[1], pixel[2] = c.R, c.G, c.B
	}
	return picture
}

func (v *View) thumbnailSize() image.Point {
	size := v.Images.size
	scale := thumbnailSide * v.Dp() / float32(max(size.X, size.Y))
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
