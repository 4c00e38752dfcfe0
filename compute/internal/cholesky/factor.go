package cholesky

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/james-bowman/sparse"
	"github.com/james-bowman/sparse/blas"
	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// ErrIndefinite says that a pivot was not positive.
var ErrIndefinite = errors.New("the matrix is not positive definite")

// blockRows is the number of rows of a panel that are worked on at a time. It is at least maxWidth.
const blockRows = 192

// Factor is the Cholesky factor of a matrix. It is not safe for concurrent use.
type Factor struct {
	*Analysis
	// values holds the panels, with the reciprocal of each diagonal entry in its place.
	values  []float64
	release func()
	waves   [][]task
	solver
}

// Factor factors m + shift·I, where m is the matrix that was analysed. It
// allocates Entries values: the caller checks that they fit.
func (a *Analysis) Factor(ctx context.Context, m *sparse.CSR, shift float64) (*Factor, error) {
	f := &Factor{Analysis: a, waves: a.schedule()}
	f.values, f.release = huge.Borrow[float64](a.Entries)
	if err := f.compute(ctx, m, shift); err != nil {
		f.release()
		return nil, err
	}
	return f, nil
}

// Release frees the factor, which must not be used again.
func (f *Factor) Release() { f.release() }

func (f *Factor) compute(ctx context.Context, m *sparse.CSR, shift float64) error {
	updates, err := f.listUpdates(ctx)
	if err != nil {
		return err
	}
	job := &factoring{Factor: f, matrix: m.RawMatrix(), shift: shift, updates: updates}
	job.workspaces.New = func() any {
		return &workspace{position: make([]int32, len(f.column)), product: make([]float64, blockRows*maxWidth)}
	}
	stage := progress.Start(ctx, "factorisation", int(f.Flops))
	for i, wave := range f.waves {
		run := job.sharedPanels
		if i == 0 {
			run = job.subtrees
		}
		if err := run(ctx, wave, stage); err != nil {
			return err
		}
		if job.failed.Load() {
			return ErrIndefinite
		}
	}
	return f.prepareSolver(ctx)
}

func (f *Factor) block(p *panel) simd.Columns {
	return simd.Columns{Data: f.values[p.offset:][:p.width*len(p.rows)], Stride: len(p.rows)}
}

// factoring is a left-looking factorisation under way. Each panel gathers its
// updates in a fixed order, which is why the result does not depend on the cores.
type factoring struct {
	*Factor
	matrix     *blas.SparseMatrix
	shift      float64
	updates    [][]update
	workspaces sync.Pool
	failed     atomic.Bool
}

type workspace struct {
	position []int32 // It gives each row's place in the current panel.
	relative [blockRows]int32
	product  []float64
}

// subtrees gives each task to one core.
func (f *factoring) subtrees(ctx context.Context, wave []task, stage *progress.Stage) error {
	return parallel.For(ctx, len(wave), 1, func(t, _ int) {
		w := f.workspaces.Get().(*workspace)
		defer f.workspaces.Put(w)
		flops := 0.0
		for i := wave[t].lo; i < wave[t].hi && ctx.Err() == nil && !f.failed.Load(); i++ {
			p := &f.panels[i]
			f.assemble(w, i, 0, len(p.rows))
			f.divide(p, 0, p.width, 0, len(p.rows))
			flops += p.flops()
		}
		stage.Add(int(flops))
	})
}

// sharedPanels splits the rows of each panel among the cores.
func (f *factoring) sharedPanels(ctx context.Context, wave []task, stage *progress.Stage) error {
	type part struct{ panel, lo, hi int }
	var heads, tails []part
	flops := 0.0
	for _, t := range wave {
		rows := len(f.panels[t.lo].rows)
		heads = append(heads, part{t.lo, 0, min(blockRows, rows)})
		for lo := blockRows; lo < rows; lo += blockRows {
			tails = append(tails, part{t.lo, lo, min(lo+blockRows, rows)})
		}
		flops += f.panels[t.lo].flops()
	}
	defer stage.Add(int(flops))
	divide := func(b part) { f.divide(&f.panels[b.panel], 0, f.panels[b.panel].width, b.lo, b.hi) }
	parts := slices.Concat(heads, tails)
	err := parallel.For(ctx, len(parts), 1, func(i, _ int) {
		w := f.workspaces.Get().(*workspace)
		defer f.workspaces.Put(w)
		f.assemble(w, parts[i].panel, parts[i].lo, parts[i].hi)
		if parts[i].lo == 0 {
			divide(parts[i])
		}
	})
	if err != nil {
		return err
	}
	return parallel.For(ctx, len(tails), 1, func(i, _ int) { divide(tails[i]) })
}

// assemble fills rows lo up to hi of a panel with the matrix, less the updates of earlier panels.
func (f *factoring) assemble(w *workspace, index, lo, hi int) {
	p := &f.panels[index]
	block := f.block(p)
	for i := lo; i < hi; i++ {
		w.position[p.rows[i]] = int32(i)
	}
	top, bottom := p.rows[lo], p.rows[hi-1]
	for j, own := range p.rows[:p.width] {
		v := f.vertex[own]
		target := block.Column(j, hi)
		// Writing first spares a fresh page the fault that a read would cost as well.
		clear(target[lo:])
		values := f.matrix.Data[f.matrix.Indptr[f.graph.Row[v]]:]
		first := max(top, own)
		for i, u := range f.graph.Neighbors(v) {
			if row := f.column[u]; row >= first && row <= bottom {
				target[w.position[row]] = values[i]
			}
		}
		if lo == 0 {
			target[j] += f.shift
		}
	}
	for _, u := range f.updates[index] {
		rows := f.panels[u.source].rows
		from, to := int(u.lo), len(rows)
		if hi-lo < len(p.rows) {
			from, _ = slices.BinarySearch(rows, top)
			to, _ = slices.BinarySearch(rows, bottom+1)
		}
		for ; from < to; from += blockRows {
			f.subtract(w, p, u, from, min(from+blockRows, to))
		}
	}
}

// subtract applies the part of an update that comes from rows from up to to of its source.
func (f *factoring) subtract(w *workspace, p *panel, u update, from, to int) {
	source := &f.panels[u.source]
	rows, columns := source.rows[from:to], source.rows[u.lo:u.hi]
	m, n := len(rows), len(columns)
	left, right := f.block(source).From(from, 0), f.block(source).From(int(u.lo), 0)
	block := f.block(p)
	if top := int(w.position[rows[0]]); int(w.position[rows[m-1]])-top == m-1 && int(columns[n-1]-columns[0]) == n-1 {
		simd.SubtractProduct(block.From(top, int(columns[0]-p.rows[0])), left, right, m, n, source.width)
		return
	}
	product := simd.Columns{Data: w.product[:m*n], Stride: m}
	clear(product.Data)
	simd.SubtractProduct(product, left, right, m, n, source.width)
	relative := w.relative[:m]
	for i, row := range rows {
		relative[i] = w.position[row]
	}
	for j, column := range columns {
		above := min(m, max(0, int(u.lo)+j-from))
		scatterAdd(block.Column(int(column-p.rows[0]), len(p.rows)), relative[above:], product.Column(j, m)[above:])
	}
}

func scatterAdd(target []float64, index []int32, values []float64) {
	values = values[:len(index)]
	for i, at := range index {
		target[at] += values[i]
	}
}

// divide finishes columns first up to last of an assembled panel, in rows lo up
// to hi. The rows that hold the diagonal must be done first, or with these.
func (f *factoring) divide(p *panel, first, last, lo, hi int) {
	block := f.block(p)
	if last-first > 1 {
		middle := first + 1<<(bits.Len(uint(last-first-1))-1) // A power of two suits the kernel.
		f.divide(p, first, middle, lo, hi)
		top := max(lo, middle)
		simd.SubtractProduct(block.From(top, middle), block.From(top, first), block.From(middle, first), hi-top, last-middle, middle-first)
		f.divide(p, middle, last, lo, hi)
		return
	}
	column := block.Column(first, hi)
	if lo == 0 {
		if column[first] > 0 {
			column[first] = 1 / math.Sqrt(column[first])
		} else {
			f.failed.Store(true)
		}
	}
	floats.Scale(column[first], column[max(lo, first+1):])
}
