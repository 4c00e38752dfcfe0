package scene

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/render/camera"
	"github.com/unroll-app/unroll/render/colormap"
)

func randomMatrix(n, columns int, seed uint64) *mat.Dense {
	random := rand.New(rand.NewPCG(seed, 0))
	x := mat.NewDense(n, columns, nil)
	x.Apply(func(_, j int, _ float64) float64 { return random.Float64() * float64(j+1) }, x)
	return x
}

func randomView(n, columns int, seed uint64) Scene {
	x := randomMatrix(n, columns, seed)
	x.Set(n/2, 0, math.NaN())
	return Scene{View: View{Cloud: NewCloud(x), Size: image.Pt(400, 300)}}
}

func gap(a, b []camera.Vec) (worst float64) {
	for i := range a {
		for axis := range 3 {
			worst = max(worst, math.Abs(float64(a[i][axis]-b[i][axis])))
		}
	}
	return worst
}

func TestCloudIgnoresUnitsAndOrigin(t *testing.T) {
	x := randomMatrix(50, 3, 1)
	for _, change := range [][2]float64{{1e-12, 0}, {1e12, 0}, {1, 1e8}} {
		var moved mat.Dense
		moved.Apply(func(_, _ int, v float64) float64 { return v*change[0] + change[1] }, x)
		if d := gap(NewCloud(x).Points, NewCloud(&moved).Points); !(d < 1e-6) {
			t.Errorf("scale and shift %v move points by %g", change, d)
		}
	}
}

func TestDegenerateCloudsAreDrawnInTheMiddle(t *testing.T) {
	v := Scene{View: View{Cloud: NewCloud(mat.NewDense(3, 1, []float64{7, 7, math.Inf(1)})), Size: image.Pt(100, 100)}}
	if _, rows := v.Order(10); v.Pick(50, 50) != 1 || !slices.Equal(rows, []uint32{0, 1}) || v.Radius(3) != largestRadius {
		t.Errorf("picked %d, drew %v with radius %v", v.Pick(50, 50), rows, v.Radius(3))
	}
}

func TestAlignmentUndoesTurnsAndMirrors(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		dims, seed := rapid.IntRange(1, 3).Draw(t, "dims"), rapid.Uint64().Draw(t, "seed")
		x := randomMatrix(40, dims, seed)
		var (
			qr           mat.QR
			turn, turned mat.Dense
		)
		qr.Factorize(randomMatrix(dims, dims, seed+1))
		qr.QTo(&turn)
		turn.Scale(float64(int(seed%2)*6-3), &turn)
		turned.Mul(x, &turn)
		previous := NewCloud(x)
		if d := gap(NewCloud(&turned).AlignedTo(previous).Points, previous.Points); !(d < 1e-4) {
			t.Fatalf("off by %g", d)
		}
	})
}

func TestRowsBesideACloudLandOnTheirTwins(t *testing.T) {
	x := randomMatrix(30, 4, 1)
	c := NewCloud(x, 3, 1).AlignedTo(NewCloud(randomMatrix(30, 2, 2)))
	if d := gap(c.Beside(x.Slice(0, 5, 0, 4)).Points, c.Points); !(d < 1e-6) || c.Beside(randomMatrix(5, 3, 1)) != nil {
		t.Errorf("twins lie %g apart", d)
	}
}

func TestFramingCentresRows(t *testing.T) {
	v := randomView(100, 3, 1)
	v.Camera = v.Camera.Orbit(30, 20, v.Size).Pan(90, 0, v.Size)
	v.Cloud.Points[1] = v.Cloud.Points[0].Mix(v.Cloud.Points[1], 0.1)
	v.Camera = v.Framing([]int{0, 1, 50})
	p := v.Projection()
	ax, ay := p.Pixel(&v.Cloud.Points[0])
	bx, by := p.Pixel(&v.Cloud.Points[1])
	span := max(math.Abs(float64(ax-bx))/400, math.Abs(float64(ay-by))/300)
	if math.Hypot(float64(ax+bx-400), float64(ay+by-300)) > 0.1 || math.Abs(span-0.5) > 0.01 {
		t.Errorf("the rows are at (%v, %v) and (%v, %v)", ax, ay, bx, by)
	}
}

func TestNoPictureBecomesANegative(t *testing.T) {
	for name, values := range map[string][]float64{
		"white strokes on black": {0, 9, 0, 0, 4, 0},
		"black strokes on white": {9, 0, 9, 9, 4, 9},
		"a face on black":        {0, 9, 3, 7, 4, 0},
	} {
		for class := range 20 {
			for _, paper := range []uint32{0xffffff, 0x15171b} {
				v := View{Images: NewImages(mat.NewDense(1, 6, values), image.Pt(3, 2)), Colors: colormap.Categorical("", []int{class}, nil), Background: colormap.RGB(paper)}
				brightness := func(value float64) int {
					i := slices.Index(values, value)
					return int(color.GrayModel.Convert(v.ThumbnailImage(0).At(i%3, i/3)).(color.Gray).Y)
				}
				if black, grey, white := brightness(0), brightness(4), brightness(9); grey < black+40 || white < grey+40 {
					t.Errorf("%s, class %d on %06x: black, grey and white show as %d, %d and %d", name, class, paper, black, grey, white)
				}
			}
		}
	}
	v := View{Images: NewImages(mat.NewDense(1, 9, []float64{0, 0, 0, 9, 0, 9, 0, 0, 0}), image.Pt(3, 1))}
	if got := v.ThumbnailImage(0).RGBAAt(1, 0); got != (color.RGBA{255, 0, 255, 255}) {
		t.Errorf("magenta shows as %v", got)
	}
}

func TestSortedRowsGetEqualSharesOfAFlatView(t *testing.T) {
	const n = 60_000
	v := randomView(n, 2, 1)
	v.Images = NewImages(mat.NewDense(n, 1, nil), image.Pt(1, 1))
	var pictured []uint32
	for _, thumbnail := range v.Thumbnails() {
		pictured = append(pictured, uint32(thumbnail.Row))
	}
	v.Images, v.Size = nil, image.Pt(30, 30)
	_, onTop := v.Order(n)
	for name, rows := range map[string][]uint32{"pictures": pictured, "pixels": onTop} {
		late := slices.DeleteFunc(slices.Clone(rows), func(row uint32) bool { return row < n/2 })
		if share := float64(len(late)) / float64(len(rows)); math.Abs(share-0.5) > 0.15 {
			t.Errorf("the later half of the rows has %.2f of %d %s", share, len(rows), name)
		}
	}
}

func TestFarRowsAreNotLocated(t *testing.T) {
	v := randomView(200, 2, 1)
	x, y, _ := v.Locate(7)
	v.Camera = v.Camera.ZoomAt(1e9, float64(x), float64(y), v.Size)
	for row := -1; row <= 200; row++ {
		if _, _, visible := v.Locate(row); visible != (row == 7) {
			t.Errorf("row %d is visible: %v", row, visible)
		}
	}
}

func TestSnapshotContinuesAGlide(t *testing.T) {
	v := View{Cloud: NewCloud(randomMatrix(20, 2, 1)), From: NewCloud(randomMatrix(10, 3, 2)), Remaining: Ease(0.5)}
	next := View{Cloud: NewCloud(randomMatrix(20, 2, 3)), From: v.Snapshot(), Remaining: Ease(0)}
	if d := gap(v.Snapshot().Points, next.Snapshot().Points); !(d < 1e-6) || next.Box().Solid != 0.5 || Ease(2) != 0 {
		t.Errorf("points jump by %g, and the box is %+v", d, next.Box())
	}
}

func TestPickFindsThePointOnTopOrTheNearest(t *testing.T) {
	v := randomView(1000, 2, 1)
	v.Selection = v.Lasso([]image.Point{{0, 0}, {400, 0}, {0, 300}})
	p, radius := v.Projection(), float64(v.Radius(1000))
	grey, colored := v.Order(1000)
	rapid.Check(t, func(t *rapid.T) {
		x, y := rapid.Float32Range(120, 280).Draw(t, "x"), rapid.Float32Range(0, 300).Draw(t, "y")
		want, least := -1, float64(pickReach)
		for _, row := range slices.Concat(grey, colored) {
			px, py := p.Pixel(&v.Cloud.Points[row])
			if d := math.Hypot(float64(px-x), float64(py-y)); d < max(least, radius) {
				want, least = int(row), d
			}
		}
		if got := v.Pick(x, y); got != want {
			t.Fatalf("got row %d, want %d", got, want)
		}
	})
}

func TestLassoAgreesWithHalfPlanes(t *testing.T) {
	v := randomView(2000, 3, 2)
	p := v.Projection()
	triangle := []image.Point{{-50, 20}, {390, 100}, {150, 400}}
	selection := v.Lasso(triangle)
	for row := range v.Cloud.Points {
		x, y := p.Pixel(&v.Cloud.Points[row])
		inside := math.Inf(1)
		for i, a := range triangle {
			d := triangle[(i+1)%3].Sub(a)
			inside = min(inside, (float64(d.X)*(float64(y)-float64(a.Y))-float64(d.Y)*(float64(x)-float64(a.X)))/math.Hypot(float64(d.X), float64(d.Y)))
		}
		if !(math.Abs(inside) < 0.5) && selection.Has(row) != (inside > 0) {
			t.Errorf("row %d is %.1f pixels inside, selected: %v", row, inside, selection.Has(row))
		}
	}
	if selection.Len() == 0 || v.Lasso(nil) != nil {
		t.Errorf("the triangle holds %d rows, and no outline %d", selection.Len(), v.Lasso(nil).Len())
	}
}

func TestOrderRunsFromBackToFrontAndKeepsTheForemost(t *testing.T) {
	for _, size := range []image.Point{{400, 300}, {20, 20}} {
		v := randomView(3000, 3, 3)
		v.Size = size
		p := v.Projection()
		// paint returns the depth that ends up on each pixel.
		paint := func(rows []uint32, blend func(old, next float32) float32) map[image.Point]float32 {
			depths := map[image.Point]float32{}
			for _, row := range rows {
				x, y := p.Pixel(&v.Cloud.Points[row])
				at := image.Pt(int(x), int(y))
				depths[at] = blend(depths[at], 2-p.Away.Dot(v.Cloud.Points[row]))
			}
			return depths
		}
		var all []uint32
		for row := range v.Cloud.Len() {
			if v.Cloud.Has(row) {
				all = append(all, uint32(row))
			}
		}
		_, rows := v.Order(3000)
		got := paint(rows, func(_, next float32) float32 { return next })
		for at, want := range paint(all, func(old, next float32) float32 { return max(old, next) }) {
			if want-got[at] > 2.0/depthLevels {
				t.Errorf("size %v: pixel %v shows nearness %v, want %v", size, at, got[at], want)
			}
		}
	}
}

func TestRowsWithNoValueGoBehind(t *testing.T) {
	v, class := randomView(5000, 3, 1), slices.Repeat([]int{-1}, 5000)
	class[7] = 0
	v.Size, v.Colors = image.Pt(20, 20), colormap.Categorical("", class, nil)
	if _, rows := v.Order(5000); rows[len(rows)-1] != 7 {
		t.Errorf("row %d is on top", rows[len(rows)-1])
	}
}

func TestSampleAscendsWithinRange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 10_000_000).Draw(t, "n")
		count := rapid.IntRange(1, min(n, 200)).Draw(t, "count")
		for i, last := 0, -1; i < count; i++ {
			index := Sample(i, count, n)
			if index <= last || index >= n {
				t.Fatalf("%d follows %d", index, last)
			}
			last = index
		}
	})
}

func TestThumbnailsNeverOverlapAndMultiplyOnZooming(t *testing.T) {
	v := randomView(1000, 2, 4)
	v.Images = NewImages(randomMatrix(1000, 6, 5), image.Pt(3, 2))
	middle, last := v.Lasso([]image.Point{{180, 130}, {220, 130}, {220, 170}, {180, 170}}), -1
	for range 3 {
		thumbnails, shown := v.Thumbnails(), 0
		for i, a := range thumbnails {
			if middle.Has(a.Row) {
				shown++
			}
			if slices.ContainsFunc(thumbnails[:i], func(b Thumbnail) bool { return a.Bounds.Overlaps(b.Bounds) }) {
				t.Errorf("%v overlaps another thumbnail", a)
			}
			if got := v.Pick(float32(a.Bounds.Min.X), float32(a.Bounds.Min.Y)); got != a.Row {
				t.Errorf("the corner of %v picks row %d", a, got)
			}
		}
		if shown <= last {
			t.Errorf("%d of the middle rows show after zooming, and %d before", shown, last)
		}
		last, v.Camera = shown, v.Camera.ZoomAt(2.5, 200, 150, v.Size)
	}
}

func BenchmarkPointer(b *testing.B) {
	for _, n := range []int{3500, 1_000_000} {
		v := randomView(n, 3, 1)
		b.Run(fmt.Sprint("pick/n=", n), func(b *testing.B) {
			for b.Loop() {
				v.Pick(200, 150)
			}
		})
		b.Run(fmt.Sprint("lasso/n=", n), func(b *testing.B) {
			for b.Loop() {
				v.Lasso([]image.Point{{0, 0}, {400, 0}, {0, 300}})
			}
		})
	}
}

func TestImagesByColumnStandUpright(t *testing.T) {
	for _, c := range [][2][]float64{
		{{1, 2, 3, 4, 5, 6}, {1, 4, 2, 5, 3, 6}},
		{{1, 7, 0, 2, 8, 0, 3, 9, 0, 4, 7, 1, 5, 8, 1, 6, 9, 1}, {1, 4, 2, 5, 3, 6, 7, 7, 8, 8, 9, 9, 0, 1, 0, 1, 0, 1}},
	} {
		want := NewImages(mat.NewDense(1, len(c[0]), c[0]), image.Pt(3, 2))
		got := NewImages(mat.NewDense(1, len(c[1]), c[1]), image.Pt(3, 2))
		if got.ByColumn = true; !slices.Equal(got.At(0).Pix, want.At(0).Pix) {
			t.Errorf("got %v, want %v", got.At(0).Pix, want.At(0).Pix)
		}
	}
}
