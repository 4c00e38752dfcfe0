package cholesky

import (
	"context"

	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// solver is what a Factor needs to solve.
type solver struct {
	// slots is each panel's rows, with those outside its task redirected to the
	// task's own slots, so that the tasks of a wave never write to one place.
	slots [][]int32
	// x holds the right-hand sides by column of the factor, and then the slots.
	x []simd.Quad
	// columnOfRow is the factor's column for each row of the matrix.
	columnOfRow []int32
}

func (f *Factor) boundary(t task) []int32 {
	root := &f.panels[t.hi-1]
	return root.rows[root.width:]
}

func (f *Factor) prepareSolver(ctx context.Context) error {
	n := len(f.column)
	var tasks []task
	size := n
	for _, wave := range f.waves {
		slot := n
		for i := range wave {
			wave[i].slot = slot
			slot += len(f.boundary(wave[i]))
		}
		tasks, size = append(tasks, wave...), max(size, slot)
	}
	f.x = huge.Make[simd.Quad](size)
	f.slots = make([][]int32, len(f.panels))
	f.columnOfRow = make([]int32, n)
	for v, row := range f.graph.Row {
		f.columnOfRow[row] = f.column[v]
	}
	return parallel.ForWith(ctx, len(tasks), 1, func() []int32 { return make([]int32, n) }, func(slotOf []int32, i, _ int) {
		t := tasks[i]
		boundary := f.boundary(t)
		for k, row := range boundary {
			slotOf[row] = int32(t.slot + k)
		}
		for index := t.lo; index < t.hi; index++ {
			slots := f.panels[index].rows
			if len(boundary) > 0 && slots[len(slots)-1] >= boundary[0] {
				slots = append([]int32(nil), slots...)
				for k := len(slots) - 1; slots[k] >= boundary[0]; k-- {
					slots[k] = slotOf[slots[k]]
				}
			}
			f.slots[index] = slots
		}
	})
}

// Work returns the four right-hand sides that Solve works on, and the place in them of each row of the matrix.
func (f *Factor) Work() (x []simd.Quad, place []int32) { return f.x[:len(f.column)], f.columnOfRow }

// Solve multiplies Work by the inverse of the factored matrix, in two passes over the factor.
func (f *Factor) Solve(ctx context.Context) error {
	if err := f.forward(ctx); err != nil {
		return err
	}
	return f.backward(ctx)
}

// forward solves L·y = x in place.
func (f *Factor) forward(ctx context.Context) error {
	for _, wave := range f.waves {
		err := parallel.For(ctx, len(wave), 1, func(t, _ int) {
			clear(f.x[wave[t].slot:][:len(f.boundary(wave[t]))])
			for i := wave[t].lo; i < wave[t].hi; i++ {
				simd.SolveForward(f.x, f.slots[i], f.block(&f.panels[i]).Data)
			}
		})
		if err != nil {
			return err
		}
		for _, t := range wave {
			for k, row := range f.boundary(t) {
				sum, part := &f.x[row], &f.x[t.slot+k]
				sum[0], sum[1], sum[2], sum[3] = sum[0]+part[0], sum[1]+part[1], sum[2]+part[2], sum[3]+part[3]
			}
		}
	}
	return nil
}

// backward solves Lᵀ·y = x in place.
func (f *Factor) backward(ctx context.Context) error {
	for w := len(f.waves) - 1; w >= 0; w-- {
		wave := f.waves[w]
		err := parallel.For(ctx, len(wave), 1, func(t, _ int) {
			for i := wave[t].hi - 1; i >= wave[t].lo; i-- {
				simd.SolveBackward(f.x, f.panels[i].rows, f.block(&f.panels[i]).Data)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}
