//go:build cgo

package render

import (
	"fmt"
	"image"
	"testing"
)

// BenchmarkFrame times one view of a turning roll, read-back included.
func BenchmarkFrame(b *testing.B) {
	r := open(b)
	b.Log(r.session.context.Info().Renderer)
	for _, n := range []int{3500, 100_000, 1_000_000} {
		s := rollScene(n, image.Point{})
		for _, size := range []image.Point{{300, 380}, {1200, 900}, {3840, 2160}} {
			for _, state := range []string{"moving", "still"} {
				b.Run(fmt.Sprintf("n=%d/%dx%d/%s", n, size.X, size.Y, state), func(b *testing.B) {
					s.Size, s.Moving = size, state == "moving"
					picture := paint(b, r, s)
					b.ReportAllocs()
					for b.Loop() {
						s.Camera = s.Camera.Orbit(1, 0, size)
						if err := r.Draw(picture, s); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		}
	}
}
