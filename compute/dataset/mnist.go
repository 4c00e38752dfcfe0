package dataset

import (
	"compress/gzip"
	"context"
	"image"
	"io"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/assets/digits"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

const digitSide = 28

func mnistOnes(ctx context.Context, s Spec) (*Dataset, error) {
	return digitImages(ctx, digits.Ones, s.N)
}

func mnistTest(ctx context.Context, s Spec) (*Dataset, error) {
	d, err := digitImages(ctx, digits.Test, s.N)
	if err != nil {
		return nil, err
	}
	labels, err := unpackDigits(digits.TestLabels, 1, s.N)
	if err != nil {
		return nil, err
	}
	d.Class, d.ClassNames = make([]int, s.N), strings.Split("0123456789", "")
	for i, label := range labels {
		d.Class[i] = int(label)
	}
	d.Labels = []Column{classColumn(d.Class)}
	return d, nil
}

// digitImages decodes the first n images of an embedded file.
func digitImages(ctx context.Context, file string, n int) (*Dataset, error) {
	const size = digitSide * digitSide
	pixels, err := unpackDigits(file, 3, n*size)
	if err != nil {
		return nil, err
	}
	x := make([]float64, len(pixels))
	err = parallel.For(ctx, len(x), 64*size, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			x[i] = float64(pixels[i]) / 255
		}
	})
	return &Dataset{X: mat.NewDense(n, size, x), Features: numbered("x", size), Image: image.Pt(digitSide, digitSide)}, err
}

// unpackDigits inflates only the first count values of an embedded IDX array with the given number of axes.
func unpackDigits(file string, axes, count int) ([]byte, error) {
	r, err := gzip.NewReader(strings.NewReader(file))
	if err != nil {
		return nil, err
	}
	header := 4 + 4*axes
	data := make([]byte, header+count)
	_, err = io.ReadFull(r, data)
	return data[header:], err
}
