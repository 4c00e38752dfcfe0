package eigen

import (
	"context"

	"github.com/james-bowman/sparse"
)

// Smallest returns the smallest eigenpairs of a positive semi-definite matrix, in ascending order.
func Smallest(ctx context.Context, a *sparse.CSR, s Settings) (*Result, error) {
	op := negated{a}
	result, err := search{op: op, Settings: s.resolved(op.Size()), steps: 5000}.run(ctx)
	if err != nil {
		return nil, err
	}
	for i := range result.Values {
		result.Values[i] *= -1
	}
	return result, nil
}

type negated struct{ a *sparse.CSR }

func (o negated) Size() int { return o.a.RawMatrix().I }

func (o negated) Apply(ctx context.Context, dst, src []float64) error {
	clear(dst)
	n := o.Size()
	for at := 0; at < len(src); at += n {
		o.a.MulVecTo(dst[at:at+n], false, src[at:at+n])
	}
	for i := range dst {
		dst[i] *= -1
	}
	return ctx.Err()
}
