//go:build cgo

package render

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/render/colormap"
	"github.com/unroll-app/unroll/render/scene"
	"github.com/unroll-app/unroll/shaders/device"
)

var (
	red   = colormap.RGB(0xff0000)
	white = colormap.RGB(0xffffff)
)

func open(t testing.TB) *Renderer {
	t.Helper()
	r, err := Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

func paint(t testing.TB, r *Renderer, s scene.Scene) *image.RGBA {
	t.Helper()
	picture := image.NewRGBA(image.Rectangle{Max: s.Size})
	if err := r.Draw(picture, s); err != nil {
		t.Fatal(err)
	}
	return picture
}

func rollScene(n int, size image.Point) scene.Scene {
	random := rand.New(rand.NewPCG(1, 2))
	x, angles := mat.NewDense(n, 3, nil), make([]float64, n)
	for i := range angles {
		angles[i] = math.Pi * (1.5 + 3*random.Float64())
		x.SetRow(i, []float64{angles[i] * math.Cos(angles[i]), 100 * random.Float64(), angles[i] * math.Sin(angles[i])})
	}
	return scene.Scene{View: scene.View{Cloud: scene.NewCloud(x), Colors: colormap.Continuous("θ", angles), Size: size}}
}

// corners has rows at the pixels (10, 190), (190, 190) and (10, 10), and one with no place.
func corners() scene.Scene {
	return scene.Scene{View: scene.View{
		Cloud:  scene.NewCloud(mat.NewDense(4, 2, []float64{0, 0, 1, 0, 0, 1, math.NaN(), 0})),
		Colors: colormap.Categorical("", []int{0, 1, 2, 3}, nil),
		Size:   image.Pt(200, 200),
	}}
}

func expect(t *testing.T, picture *image.RGBA, x, y int, want color.NRGBA) {
	t.Helper()
	if got := picture.RGBAAt(x, y); got != color.RGBA(want) {
		t.Errorf("pixel (%d, %d) is %v, want %v", x, y, got, want)
	}
}

// difference is the mean absolute difference between two pictures' bytes.
func difference(a, b *image.RGBA) (mean float64) {
	for i, v := range a.Pix {
		mean += math.Abs(float64(v)-float64(b.Pix[i])) / float64(len(a.Pix))
	}
	return mean
}

func TestPointsAreRoundSmoothAndInPlace(t *testing.T) {
	picture := paint(t, open(t), corners())
	expect(t, picture, 10, 190, colormap.Category(0))
	expect(t, picture, 190, 190, colormap.Category(1))
	expect(t, picture, 10, 10, colormap.Category(2))
	expect(t, picture, 13, 13, white) // The corner of the point's square.
	inked, blended := 0, 0
	for y := range 200 {
		for x := range 200 {
			if c := picture.RGBAAt(x, y); c != color.RGBA(white) {
				inked++
				if x < 20 && y < 20 && c.G > 0x40 {
					blended++
				}
			}
		}
	}
	if area := 3 * math.Pi * 4.5 * 4.5; math.Abs(float64(inked)-area) > 0.1*area || blended < 8 {
		t.Errorf("%d pixels inked, want about %.0f; %d blended", inked, area, blended)
	}
}

func TestSelectionLinesAndMarks(t *testing.T) {
	s := corners()
	s.Selection = scene.Select(1, 99)
	s.Lines = []*scene.Lines{{Edges: [][2]int{{1, 2}, {0, 3}, {0, 99}}, Color: red, Width: 3}, {}}
	s.Marks = []scene.Mark{{Row: 0, Color: red, Shape: scene.Ring}, {Row: 3}, {Row: 99}}
	picture := paint(t, open(t), s)
	expect(t, picture, 10, 190, s.Ink(scene.GreyInk))
	expect(t, picture, 191, 191, colormap.Category(1))
	expect(t, picture, 100, 100, red)
	expect(t, picture, 104, 100, white)
	expect(t, picture, 15, 190, red)
}

func TestAddedRowsShareTheCloudsFrame(t *testing.T) {
	s := corners()
	s.Added = s.Cloud.Beside(mat.NewDense(2, 2, []float64{math.NaN(), 0, 0.5, 0.5}))
	s.Marks = []scene.Mark{{Row: 1, Color: red, Shape: scene.Dot}}
	picture := paint(t, open(t), s)
	if c := picture.RGBAAt(102, 100); c.R > 0x80 {
		t.Errorf("the diamond's edge is %v", c)
	}
	expect(t, picture, 190, 190, red)
}

func TestGlideFromFewerRows(t *testing.T) {
	s := corners()
	s.From, s.Remaining = scene.NewCloud(mat.NewDense(2, 2, []float64{1, 1, 0, 0})), 0.25
	picture := paint(t, open(t), s)
	expect(t, picture, 55, 145, colormap.Category(0))
	expect(t, picture, 145, 190, colormap.Category(1))
	expect(t, picture, 10, 10, colormap.Category(2))
}

func TestTilesJoinWithoutSeams(t *testing.T) {
	r := open(t)
	s := rollScene(2000, image.Pt(230, 170))
	whole := paint(t, r, s)
	r.session.tileSide = 64
	for _, r.session.software = range []bool{true, false} { // which decides how tiles are read back
		if d := difference(whole, paint(t, r, s)); d > 0.05 {
			t.Errorf("software %v: tiles differ from the whole by %.3f", r.session.software, d)
		}
	}
}

func TestPointsAboveTheDriversLimitLookTheSame(t *testing.T) {
	r, s := open(t), corners()
	s.Scale = 3
	s.Added = s.Cloud.Beside(mat.NewDense(2, 2, []float64{math.NaN(), 0, 0.5, 0.5}))
	s.Marks = []scene.Mark{{Row: 0, Color: red, Shape: scene.Ring}, {Row: 1, Color: red, Shape: scene.Cross}}
	want := paint(t, r, s)
	r.session.maxPoint = 1
	clear(r.session.programs)
	if d := difference(want, paint(t, r, s)); d > 0.01 || r.session.programs[pointsProgram] != nil || r.session.programs[marksProgram] != nil {
		t.Errorf("the pictures differ by %.3f, and the programs are %v", d, r.session.programs)
	}
}

func TestAPictureDoesNotDependOnThoseBefore(t *testing.T) {
	scenes := []scene.Scene{rollScene(300, image.Pt(200, 200)), corners(), corners(), corners()}
	scenes[1].Size = image.Pt(150, 240)
	scenes[2].Lines = []*scene.Lines{{Edges: [][2]int{{1, 2}}, Color: red}}
	shared := open(t)
	for i, s := range scenes {
		if d := difference(paint(t, open(t), s), paint(t, shared, s)); d != 0 {
			t.Errorf("picture %d differs from a new renderer's by %.3f", i, d)
		}
	}
}

// Mesa picks its driver once in a process, so this runs some of the tests in another.
func TestSoftpipeDrawsThePicturesToo(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("softpipe is part of Mesa")
	}
	again := exec.CommandContext(t.Context(), os.Args[0], "-test.run=InPlace|ThoseBefore|DriversLimit|LinesAndMarks")
	again.Env = append(os.Environ(), "GALLIUM_DRIVER=softpipe")
	if output, err := again.CombinedOutput(); err != nil {
		t.Errorf("%v:\n%s", err, output)
	}
}

func TestTurningAllocatesLittle(t *testing.T) {
	r := open(t)
	r.session.software = false
	points, pictures := rollScene(sortedPoints, image.Pt(1000, 600)), rollScene(1000, image.Pt(1000, 600))
	pictures.Images = scene.NewImages(mat.NewDense(1000, 28*28, nil), image.Pt(28, 28))
	picture := paint(t, r, points)
	allocated := func(s *scene.Scene) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		s.Camera = s.Camera.Orbit(1, 0, s.Size)
		if err := r.Draw(picture, *s); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	for _, s := range []*scene.Scene{&points, &pictures} {
		const most = 200 << 10
		bytes := allocated(s)
		for tries := 0; bytes > most && tries < 8; tries++ { // A pool may lose its contents at any time.
			bytes = allocated(s)
		}
		if bytes > most {
			t.Errorf("a frame of %d rows allocates %d bytes", s.Cloud.Len(), bytes)
		}
	}
}

func TestConcurrentViewsGetTheirOwnPixelsThroughALoss(t *testing.T) {
	r := open(t)
	r.session.software = false
	var views sync.WaitGroup
	first := r.session.context
	for i := range 6 {
		s := rollScene(500, image.Pt(100+30*i, 120))
		want := paint(t, r, s)
		views.Go(func() {
			got := image.NewRGBA(want.Rect)
			for round := range 10 {
				if i == 5 && round == 5 {
					_ = first.Do(func() error { return device.ErrLost })
				}
				if err := r.Draw(got, s); err != nil || difference(got, want) != 0 {
					t.Errorf("view %d differs by %.3f, with error %v", i, difference(got, want), err)
				}
			}
		})
	}
	views.Wait()
}

func TestDepthTestAgreesWithSorting(t *testing.T) {
	r := open(t)
	s := rollScene(sortedPoints+1, image.Pt(700, 600))
	for _, s.Selection = range []*scene.Selection{nil, s.Lasso([]image.Point{{0, 0}, {700, 0}, {0, 600}})} {
		r.session.software = true
		sorted := paint(t, r, s)
		r.session.software = false
		if d := difference(sorted, paint(t, r, s)); d > 6 {
			t.Errorf("%d rows selected: the pictures differ by %.2f", s.Selection.Len(), d)
		}
	}
}

func TestFlatViewsAreShuffledOnAnyDevice(t *testing.T) {
	const n = sortedPoints + 1
	x, class := mat.NewDense(n, 2, nil), make([]int, n)
	random := rand.New(rand.NewPCG(1, 2))
	x.Apply(func(int, int, float64) float64 { return random.Float64() }, x)
	for row := range class {
		class[row] = 2 * row / (n + 1)
	}
	s := scene.Scene{View: scene.View{Cloud: scene.NewCloud(x), Colors: colormap.Categorical("", class, nil), Size: image.Pt(100, 100)}}
	r := open(t)
	for _, r.session.software = range []bool{true, false} {
		picture, orange := paint(t, r, s), 0
		for i := range 80 * 80 {
			if c := picture.RGBAAt(10+i%80, 10+i/80); c.R > c.B+20 {
				orange++
			}
		}
		if share := float64(orange) / (80 * 80); math.Abs(share-0.5) > 0.1 {
			t.Errorf("software %v: the later class covers %.2f of the picture", r.session.software, share)
		}
	}
}

func TestOnlyMovingViewsOnSoftwareAreThinned(t *testing.T) {
	s := rollScene(50_000, image.Pt(2000, 2000))
	for _, c := range []struct {
		software, moving bool
		want             int
	}{{true, true, movingPoints}, {true, false, 50_000}, {false, true, 50_000}} {
		s.Moving = c.moving
		if got := len((&session{software: c.software}).plan(&s, new(scene.Sorter)).vivid); got != c.want {
			t.Errorf("%+v: %d points", c, got)
		}
	}
}

func TestBuffersAreKeptThenFreed(t *testing.T) {
	r := open(t)
	s := corners()
	paint(t, r, s)
	key := rowsOf{s.Cloud, 4}
	first := r.session.objects.entries[key]
	for range 3 * keepFor {
		paint(t, r, s)
		paint(t, r, corners())
	}
	if first == nil || r.session.objects.entries[key] != first || len(r.session.objects.entries) > keepFor+3 {
		t.Errorf("%d objects are held; the one in use was %p and is %p", len(r.session.objects.entries), first, r.session.objects.entries[key])
	}
}

func TestALostContextIsReopened(t *testing.T) {
	r, s := open(t), corners()
	want := paint(t, r, s)
	if err := r.session.context.Do(func() error { return device.ErrLost }); err == nil {
		t.Fatal("the context was not lost")
	}
	if d := difference(want, paint(t, r, s)); d != 0 {
		t.Errorf("after the loss the picture differs by %g", d)
	}
}

func TestImagesReplacePoints(t *testing.T) {
	s := corners()
	s.Images = scene.NewImages(mat.NewDense(4, 2, []float64{0, 0, 1, 1, 0.5, 0.5, 0.5, 0.5}), image.Pt(2, 1))
	picture := paint(t, open(t), s)
	expect(t, picture, 20, 180, colormap.RGB(0))
	expect(t, picture, 180, 180, white)
}
