package figure

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"strconv"
	"strings"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// pdfCanvas is a vg.Canvas that keeps text as Unicode. Package vgpdf knows only
// Windows-1252, and so would garble σ and θ.
type pdfCanvas struct {
	doc    *fpdf.Fpdf
	size   vg.Point
	states []pdfState
	fonts  map[string]bool
	images int
}

type pdfState struct {
	color      color.NRGBA
	width      vg.Length
	dashes     []float64
	dashOffset vg.Length
}

func newPDFCanvas(width, height vg.Length) *pdfCanvas {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: width.Points(), Ht: height.Points()}})
	doc.SetAutoPageBreak(false, 0)
	doc.AddPage()
	c := &pdfCanvas{doc: doc, size: vg.Point{X: width, Y: height}, states: make([]pdfState, 1), fonts: map[string]bool{}}
	vg.Initialize(c)
	return c
}

func (c *pdfCanvas) state() *pdfState { return &c.states[len(c.states)-1] }

// flip converts to fpdf's coordinates, which run down from the top.
func (c *pdfCanvas) flip(p vg.Point) (x, y float64) { return p.X.Points(), (c.size.Y - p.Y).Points() }

func (c *pdfCanvas) Size() (width, height vg.Length) { return c.size.X, c.size.Y }

func (c *pdfCanvas) SetLineWidth(width vg.Length) { c.state().width = width }

func (c *pdfCanvas) SetLineDash(dashes []vg.Length, offset vg.Length) {
	s := c.state()
	s.dashes = nil
	s.dashOffset = offset
	for _, dash := range dashes {
		s.dashes = append(s.dashes, dash.Points())
	}
}

func (c *pdfCanvas) SetColor(ink color.Color) {
	if ink == nil {
		ink = color.Black
	}
	c.state().color = color.NRGBAModel.Convert(ink).(color.NRGBA)
}

func (c *pdfCanvas) Rotate(radians float64) {
	sin, cos := math.Sincos(radians)
	c.doc.Transform(fpdf.TransformMatrix{A: cos, B: sin, C: -sin, D: cos})
}

func (c *pdfCanvas) Translate(by vg.Point) {
	c.doc.Transform(fpdf.TransformMatrix{A: 1, D: 1, E: by.X.Points(), F: by.Y.Points()})
}

func (c *pdfCanvas) Scale(x, y float64) { c.doc.Transform(fpdf.TransformMatrix{A: x, D: y}) }

func (c *pdfCanvas) Push() {
	c.states = append(c.states, *c.state())
	c.doc.TransformBegin()
}

func (c *pdfCanvas) Pop() {
	c.states = c.states[:len(c.states)-1]
	c.doc.TransformEnd()
}

// useColor hands the current colour to one of fpdf's setters.
func (c *pdfCanvas) useColor(set func(r, g, b int)) {
	ink := c.state().color
	set(int(ink.R), int(ink.G), int(ink.B))
	c.doc.SetAlpha(float64(ink.A)/255, "Normal")
}

func (c *pdfCanvas) Stroke(path vg.Path) {
	s := c.state()
	if s.width <= 0 || len(path) == 0 {
		return
	}
	c.useColor(c.doc.SetDrawColor)
	c.doc.SetLineWidth(s.width.Points())
	c.doc.SetDashPattern(s.dashes, s.dashOffset.Points())
	c.trace(path)
	c.doc.DrawPath("D")
}

func (c *pdfCanvas) Fill(path vg.Path) {
	c.useColor(c.doc.SetFillColor)
	c.trace(path)
	c.doc.DrawPath("F")
}

func (c *pdfCanvas) trace(path vg.Path) {
	for _, part := range path {
		x, y := c.flip(part.Pos)
		switch part.Type {
		case vg.MoveComp:
			c.doc.MoveTo(x, y)
		case vg.LineComp:
			c.doc.LineTo(x, y)
		case vg.ArcComp:
			radius := part.Radius.Points()
			c.doc.ArcTo(x, y, radius, radius, 0, part.Start*180/math.Pi, (part.Start+part.Angle)*180/math.Pi)
		case vg.CloseComp:
			c.doc.ClosePath()
		default:
			c.doc.SetErrorf("a figure cannot hold Bézier curves")
		}
	}
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	name := face.Name()
	if !c.fonts[name] {
		var file bytes.Buffer
		_, err := face.Face.WriteSourceTo(nil, &file)
		c.doc.SetError(err)
		c.doc.AddUTF8FontFromBytes(name, "", file.Bytes())
		c.fonts[name] = true
	}
	c.doc.SetFont(name, "", face.Font.Size.Points())
	c.useColor(c.doc.SetFillColor)
	c.useColor(c.doc.SetTextColor)
	x, y := c.flip(at)
	c.doc.Text(x, y, strings.Map(basicPlane, printable(text)))
}

// basicPlane replaces the characters that fpdf's 16-bit tables cannot index.
func basicPlane(r rune) rune {
	if r > math.MaxUint16 {
		return '?'
	}
	return r
}

func (c *pdfCanvas) DrawImage(r vg.Rectangle, picture image.Image) {
	var file bytes.Buffer
	c.doc.SetError(png.Encode(&file, picture))
	c.images++
	name := strconv.Itoa(c.images)
	options := fpdf.ImageOptions{ImageType: "png", AllowNegativePosition: true}
	c.doc.RegisterImageOptionsReader(name, options, &file)
	c.doc.SetAlpha(1, "Normal")
	x, y := c.flip(vg.Point{X: r.Min.X, Y: r.Max.Y})
	c.doc.ImageOptions(name, x, y, r.Size().X.Points(), r.Size().Y.Points(), false, options, 0, "")
}

func (c *pdfCanvas) WriteTo(w io.Writer) (int64, error) {
	var file bytes.Buffer
	if err := c.doc.Output(&file); err != nil {
		return 0, err
	}
	return file.WriteTo(w)
}
