package figure

import (
	"bytes"
	"compress/zlib"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/render/colormap"
	"github.com/unroll-app/unroll/render/scene"
)

const hostile = `<b>&"$x^2$"</b>`

func square() Sheet {
	x := mat.NewDense(5, 2, []float64{0, 0, 1, 0, 0, 1, 1, 1, math.NaN(), 0})
	view := scene.View{
		Cloud:  scene.NewCloud(x),
		Colors: colormap.Categorical("kind", []int{0, 1, 1, 1, 1}, []string{hostile, "bell\a\xff😀"}),
	}
	return Sheet{Title: "σ² = 1", Panels: []Panel{{Title: "Isomap", Caption: "k = 8", Scene: scene.Scene{View: view}}}}
}

func write(t *testing.T, s Sheet, format Format) *bytes.Buffer {
	t.Helper()
	var file bytes.Buffer
	if err := s.Write(&file, format); err != nil {
		t.Fatal(err)
	}
	return &file
}

// svgParts parses a file and returns its texts and how often each style occurs.
func svgParts(t *testing.T, file io.Reader) (texts []string, styles map[string]int) {
	t.Helper()
	var svg struct {
		Texts []string `xml:"g>text"`
		Paths []struct {
			Style string `xml:"style,attr"`
		} `xml:"g>path"`
	}
	if err := xml.NewDecoder(file).Decode(&svg); err != nil {
		t.Fatal(err)
	}
	styles = map[string]int{}
	for _, path := range svg.Paths {
		styles[path.Style]++
	}
	return svg.Texts, styles
}

func TestSVGKeepsLabelsAsTextAndPointsAsShapes(t *testing.T) {
	texts, styles := svgParts(t, write(t, square(), SVG))
	for _, want := range []string{"σ² = 1", "Isomap", "k = 8", "kind", hostile, "bell \uFFFD😀"} {
		if !slices.Contains(texts, want) {
			t.Errorf("%q is not among %q", want, texts)
		}
	}
	if got := styles["fill:#FFA90E"]; got != 3+1 {
		t.Errorf("%d orange shapes, want three points and a swatch: %v", got, styles)
	}
}

func TestPanelsShareOnlyEqualLegends(t *testing.T) {
	s := square()
	s.Panels = append(s.Panels, square().Panels[0], Panel{Title: "failed"})
	count := func() int { return strings.Count(write(t, s, SVG).String(), ">kind<") }
	if got := count(); got != 1 {
		t.Errorf("%d legends for equal colourings", got)
	}
	s.Panels[1].Scene.Colors = colormap.Continuous("kind", []float64{1, 2, 3, 4, math.NaN()})
	if got := count(); got != 2 {
		t.Errorf("%d legends for different colourings", got)
	}
}

func TestPNGPutsTheFirstRowBottomLeft(t *testing.T) {
	picture, err := png.Decode(write(t, square(), PNG))
	if err != nil {
		t.Fatal(err)
	}
	const inset = lonePanel * 0.05
	x, y := (margin+inset)*printDPI/72.0, (margin+titleBand+panelTitle+panelCaption+lonePanel-inset)*printDPI/72.0
	if got := color.NRGBAModel.Convert(picture.At(int(x), int(y))); got != colormap.Category(0) {
		t.Errorf("the corner is %v", got)
	}
}

func TestPDFHoldsUnicodeText(t *testing.T) {
	file := write(t, square(), PDF).Bytes()
	_, stream, _ := bytes.Cut(file, []byte("stream\n"))
	reader, err := zlib.NewReader(bytes.NewReader(stream))
	if err != nil {
		t.Fatal(err)
	}
	page, err := io.ReadAll(reader)
	if sigmaSquared := "\x03\xc3\x00\xb2"; err != nil || !bytes.Contains(page, []byte(sigmaSquared)) {
		t.Errorf("the page lacks σ² in UTF-16 (error %v)", err)
	}
}

func TestRefusals(t *testing.T) {
	if err := square().Write(io.Discard, FormatOf("a.EPS")); err == nil || !strings.Contains(err.Error(), `"eps"`) {
		t.Errorf("an unknown format gave %v", err)
	}
	if err := (Sheet{}).Write(io.Discard, SVG); !errors.Is(err, errNoPanels) {
		t.Errorf("no panels gave %v", err)
	}
}

func TestAnimationKeepsColoursAndTimes(t *testing.T) {
	a := Animation{Render: func(picture *image.RGBA, s scene.Scene) error {
		draw.Draw(picture, picture.Rect, image.NewUniform(s.Color(1)), image.Point{}, draw.Src)
		draw.Draw(picture, image.Rect(0, 0, 100, 100), image.NewUniform(s.Lines[0].Color), image.Point{}, draw.Src)
		return nil
	}}
	s, magenta := square(), colormap.RGB(0xff00ff)
	s.Panels[0].Scene.Lines = []*scene.Lines{{Name: "edge", Edges: [][2]int{{0, 1}}, Color: magenta}}
	var file bytes.Buffer
	if err := errors.Join(a.GlideTo(t.Context(), s), a.GlideTo(t.Context(), s), a.Write(&file)); err != nil {
		t.Fatal(err)
	}
	decoded, err := gif.DecodeAll(&file)
	if err != nil || !slices.Equal(decoded.Delay, []int{110, 5, 5, 5, 5, 5, 110}) {
		t.Fatalf("decoded %v, error %v", decoded, err)
	}
	frame := decoded.Image[1]
	if line := frame.At(60, 140); line != color.RGBA(magenta) {
		t.Errorf("the line is %v", line)
	}
	if middle, corner := frame.At(300, 300), frame.At(1, 1); middle != color.RGBA(colormap.Category(1)) || corner != color.RGBA(Paper) {
		t.Errorf("the panel is %v and the page %v", middle, corner)
	}
}

func TestEveryColourAndMarkIsExplained(t *testing.T) {
	s, want := square(), []string{"suspect edge", "false neighbour", "other rows", "new rows"}
	var names []string
	for i := range 100 {
		names = append(names, fmt.Sprint("a class with a name of some length, number ", i))
	}
	shown := &s.Panels[0].Scene
	shown.Colors, shown.Selection, shown.Added = colormap.Categorical("kind", []int{0, 1, 2, 3, 4}, names), scene.Select(1), shown.Cloud
	shown.Lines = []*scene.Lines{{Name: want[0], Edges: [][2]int{{0, 1}}, Color: colormap.RGB(0xe5173f)}}
	shown.Marks = []scene.Mark{{Name: want[1], Color: colormap.RGB(0x2b7de9), Shape: scene.Cross}}
	for _, s.Panels = range [][]Panel{s.Panels, {s.Panels[0], square().Panels[0]}} {
		texts, _ := svgParts(t, write(t, s, SVG))
		for _, name := range slices.Concat(want, names) {
			if !slices.Contains(texts, name) {
				t.Errorf("%d panels: the legend lacks %q", len(s.Panels), name)
			}
		}
		for _, class := range shown.Colors.Classes {
			if !slices.Contains(palette(s), color.Color(class.Color)) {
				t.Errorf("a GIF would lose the colour of %s", class.Name)
			}
		}
	}
}

func TestADeepZoomDrawsNothingOffThePage(t *testing.T) {
	s := square()
	shown := &s.Panels[0].Scene
	shown.Camera.Zoom = 14
	shown.Lines = []*scene.Lines{{Edges: [][2]int{{0, 3}, {0, 1}}, Color: Ink}}
	shown.Marks = []scene.Mark{{Row: 0, Color: Ink}}
	if far := regexp.MustCompile(`[ML,]-?\d{4,}`).FindString(write(t, s, SVG).String()); far != "" {
		t.Errorf("a path reaches %s", far)
	}
}
