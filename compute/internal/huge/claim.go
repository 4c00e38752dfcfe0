package huge

import (
	"context"
	"unsafe"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// Claim is Make for numbers that will all be written, in steps between which ctx
// can stop it. Otherwise the runtime clears a large slice in one go, and the first
// few scattered writes wait for the system to supply every page.
func Claim[T any](ctx context.Context, n int) ([]T, error) {
	const least, smallPage = 4 * pageBytes, 4096
	var zero T
	size := int(unsafe.Sizeof(zero))
	if n*size < least {
		return Make[T](n), nil
	}
	s, err := parallel.Aside(ctx, func() []T { return Make[T](n) })
	if err != nil {
		return nil, err
	}
	step := max(1, smallPage/size)
	return s, parallel.For(ctx, n, max(1, pageBytes/size), func(lo, hi int) {
		for i := lo; i < hi; i += step {
			s[i] = zero
		}
	})
}

// ClaimCSR returns a square matrix whose row i has room from start[i] up to start[i+1].
func ClaimCSR(ctx context.Context, start []int) (*sparse.CSR, error) {
	n := len(start) - 1
	columns, err := Claim[int](ctx, start[n])
	if err != nil {
		return nil, err
	}
	values, err := Claim[float64](ctx, start[n])
	if err != nil {
		return nil, err
	}
	return sparse.NewCSR(n, n, start, columns, values), nil
}
