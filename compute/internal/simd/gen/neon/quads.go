package main

// quad is a simd.Quad, which takes two registers.
type quad []vector

// quadAt is the address of the Quad of x whose index lies at the given place.
func quadAt(x, index address) address { return x.at(index.int32(), 5) }

func loadQuad(from address) quad { return load(from, 2) }

// update applies an instruction to q, r and a factor.
func (q quad) update(i instruction, r quad, factor lane) {
	for half := range q {
		f64.update(i, q[half], r[half], factor)
	}
}

// group is some consecutive columns of a panel, and the Quads that they solve for.
type group struct {
	x address
	// rows and columns point to the row of the group's first diagonal entry.
	rows, end address
	columns   []address
	solved    []quad
}

// eachGroup goes through a panel's columns four at a time, then two, then one.
// solve updates a group's Quads, which are loaded and stored for it.
func eachGroup(name string, backward bool, solve func(group)) {
	text(name, "func(x [][4]float64, rows []int32, panel []float64, width int)")
	x, rows, panel := base("x"), base("rows"), base("panel")
	height, left := length("rows"), integer("width")
	end, first := rows.at(height, 2), constant(0)
	if backward {
		first = copyWord(left)
	}
	for size := 4; size > 0; size /= 2 {
		while(left, size, func() {
			if backward {
				emit("SUB $%d, %v", size, first)
			}
			g := group{x: x, rows: rows.at(first, 2), end: end}
			g.columns = []address{panel.at(first, 3).at(compute("MUL %v, %v", first, height), 3)}
			for len(g.columns) < size {
				g.columns = append(g.columns, g.columns[len(g.columns)-1].at(height, 3))
			}
			own := each(size, func(j int) address { return quadAt(x, g.rows.plus(4*j)) })
			g.solved = each(size, func(j int) quad { return loadQuad(own[j]) })
			solve(g)
			for j, q := range g.solved {
				store(own[j], q...)
			}
			if !backward {
				emit("ADD $%d, %v", size, first)
			}
		})
	}
}

// triangle is entry (i, j) of the group's diagonal block.
func (g group) triangle(i, j int) lane { return f64.scalar(g.columns[j].plus(8 * i)) }

// below runs body on each row under the diagonal block, with that row's entries.
func (g group) below(body func(at address, entries []lane)) {
	size := len(g.columns)
	row, offset := address{word: compute("ADD $%d, %v", 4*size, g.rows.word)}, constant(8*size)
	skipping(func(past string) {
		emit("CMP %v, %v", g.end.word, row.word)
		emit("BHS %s", past)
		walk(row, g.end, 4, func() {
			body(quadAt(g.x, row), each(size, func(j int) lane {
				entry := newVector()
				emit("FMOVD (%v)(%v), %v", g.columns[j].word, offset, float(entry))
				return lane{entry, 0}
			}))
			emit("ADD $8, %v", offset)
		})
	})
}

func solveForward() {
	eachGroup("solveForward", false, func(g group) {
		for j, q := range g.solved {
			q.update(fmul, q, g.triangle(j, j))
			for i := j + 1; i < len(g.solved); i++ {
				g.solved[i].update(fmls, q, g.triangle(i, j))
			}
		}
		g.below(func(target address, entries []lane) {
			sum := loadQuad(target)
			for j, q := range g.solved {
				sum.update(fmls, q, entries[j])
			}
			store(target, sum...)
		})
	})
}

func solveBackward() {
	eachGroup("solveBackward", true, func(g group) {
		g.below(func(source address, entries []lane) {
			known := loadQuad(source)
			for j, q := range g.solved {
				q.update(fmls, known, entries[j])
			}
		})
		for i := len(g.solved) - 1; i >= 0; i-- {
			g.solved[i].update(fmul, g.solved[i], g.triangle(i, i))
			for j := range i {
				g.solved[j].update(fmls, g.solved[i], g.triangle(i, j))
			}
		}
	})
}

func sparseStep() {
	const unroll = 4 // It must equal simd.RowMultiple.
	text("sparseStep", "func(y [][4]float64, start []int, columns []int32, values []float64, x [][4]float64)")
	y, start, x, allColumns := base("y"), base("start"), base("x"), base("columns")
	first := compute("MOVD %v", start)
	columns, values := allColumns.at(first, 2), base("values").at(first, 3)
	repeat(length("y"), func() {
		sums := each(unroll, func(int) quad { return zeros(2) })
		start.advance(8)
		walk(columns, allColumns.at(compute("MOVD %v", start), 2), 4*unroll, func() {
			for i, value := range f64.scalars(values, unroll) {
				sums[i].update(fmla, loadQuad(quadAt(x, columns.plus(4*i))), value)
			}
			values.advance(8 * unroll)
		})
		old := loadQuad(y)
		store(y, each(len(old), func(half int) vector {
			return f64.op(fsub, f64.total(each(unroll, func(i int) vector { return sums[i][half] })), old[half])
		})...)
		y.advance(2 * vectorBytes)
	})
}
