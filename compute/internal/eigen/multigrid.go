package eigen

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/cholesky"
	"github.com/unroll-app/unroll/compute/internal/multigrid"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// coarsestRows is the most rows that the multigrid route factors.
const coarsestRows = 5000

// leastRows is the size below which the dense steps of the multigrid route outweigh a factor.
const leastRows = 3000

// guardedBlock is the number of vectors that the multigrid route iterates on: two beyond those wanted, in whole quads.
func (p *problem) guardedBlock() int { return parallel.Chunks(p.Count+2, lanes) * lanes }

// suitsMultigrid says whether the matrix is the Laplacian of a large graph that holds together
// without its faint edges. Coarsening could hide a mode that hangs on those.
func (p *problem) suitsMultigrid(ctx context.Context) bool {
	const faint = 0.01 // It is a share of a typical entry.
	if !p.laplacian || p.graph.Len() < leastRows || len(p.Deflate) != 1 || slices.Min(p.Deflate[0]) <= 0 || p.likelySteps() > lobpcgSteps {
		return false
	}
	least := faint * p.diagonal.max / p.rowLength()
	if !slices.ContainsFunc(p.matrix.RawMatrix().Data, func(value float64) bool { return math.Abs(value) < least }) {
		return true
	}
	_, pieces, _ := neighbors.PiecesWithin(ctx, p.matrix, func(int) float64 { return -least }) // Columns out of order could only add to them.
	return pieces == 1
}

// byMultigrid starts from the eigenvectors of a coarse matrix, and refines them with a
// cycle for the inverse. It returns nil if the graph does not coarsen well.
func (p *problem) byMultigrid(ctx context.Context) (*Result, error) {
	h, err := multigrid.New(ctx, p.matrix, p.graph, p.Deflate[0], min(coarsestRows, p.graph.Len()/2))
	if errors.Is(err, multigrid.ErrFills) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	block := p.guardedBlock()
	a, null := h.Coarsest()
	if len(null) < 4*block {
		return nil, nil
	}
	const rough = 0.05
	coarse, err := newProblem(ctx, a, Settings{Count: block, Deflate: [][]float64{null}, Tolerance: rough}.resolved(len(null)))
	if err != nil {
		return nil, err
	}
	analysis, err := cholesky.Analyze(ctx, coarse.graph)
	if err != nil {
		return nil, err
	}
	factor, err := coarse.factor(ctx, analysis)
	if err != nil {
		return nil, err
	}
	defer factor.Release()
	start, err := coarse.byFactor(ctx, factor)
	if err != nil {
		return nil, err
	}

	n := p.graph.Len()
	inOrder := make([]int32, n)
	for v := range inOrder {
		inOrder[v] = int32(v)
	}
	invert := inverter(factor)
	l := newLOBPCG(p.Settings, block, h.Null(), quadOperator{h.Work(), inOrder, h.Multiply},
		quadOperator{h.Work(), inOrder, func(ctx context.Context) error { return h.Solve(ctx, invert) }})
	defer l.basis.release()
	for first := 0; first < block; first += lanes {
		err := h.Interpolate(ctx, func(x []simd.Quad) {
			for lane, vector := range start.Vectors[first : first+lanes] {
				for i, value := range vector {
					x[i][lane] = value
				}
			}
		})
		if err != nil {
			return nil, err
		}
		if err := l.matrix.unload(ctx, l.start()[first*n:][:lanes*n]); err != nil {
			return nil, err
		}
	}
	return l.run(ctx, p.graph.Vertex)
}

// inverter solves with a factor, on vectors in the order of its matrix.
func inverter(factor *cholesky.Factor) multigrid.Transform {
	work, place := factor.Work()
	return func(ctx context.Context, x []simd.Quad) error {
		for row, at := range place {
			work[at] = x[row]
		}
		err := factor.Solve(ctx)
		for row, at := range place {
			x[row] = work[at]
		}
		return err
	}
}
