package main

func countBelow() {
	text("countBelow", "func(x []float32, limit float32) int")
	x, limit, counts := base("x"), f32.parameter("limit"), zeros(4)
	repeat(shifted(length("x"), 5), func() {
		for i, values := range load(x, perRow) {
			emit("VSUB %v.S4, %[2]v.S4, %[2]v.S4", f32.op(fcmgt, limit, values), counts[i%len(counts)]) // True is −1.
		}
		x.advance(rowBytes)
	})
	total := named("VADD", f32, named("VADD", f32, counts[0], counts[1]), named("VADD", f32, counts[2], counts[3]))
	emit("VUADDLV %[1]v.S4, %[1]v", total)
	emit("MOVD %v, %s", compute("VMOV %v.D[0]", total), result())
}

// sortKeys compares the keys as the float64 values that have their bits.
func sortKeys() {
	const runBytes = 64
	text("sortKeys", "func(sorted, padded []uint64)")
	sorted, padded, runs := base("sorted"), base("padded"), shifted(length("padded"), 3)
	own := padded.clone()
	repeat(length("sorted"), func() {
		key, others, counts := f64.broadcast(own), padded.clone(), zeros(2)
		repeat(copyWord(runs), func() {
			for i, values := range load(others, runBytes/vectorBytes) {
				emit("VSUB %v.D2, %[2]v.D2, %[2]v.D2", f64.op(fcmgt, key, values), counts[i%len(counts)]) // True is −1.
			}
			others.advance(runBytes)
		})
		total := named("VADD", f64, counts[0], counts[1])
		below := compute("ADD %v, %v", compute("VMOV %v.D[0]", total), compute("VMOV %v.D[1]", total))
		f64.storeFirst(sorted.at(below, 3), key)
		own.advance(8)
	})
}

func dot() {
	text("dot", "func(a []float32, b []float64) float64")
	a, b, sums := base("a"), base("b"), zeros(perRow)
	repeat(shifted(length("a"), 4), func() {
		narrow := load(a, perRow/2)
		for i, weights := range load(b, perRow) {
			f64.update(fmla, sums[i], f64.unary([]instruction{fcvtl, fcvtl2}[i%2], narrow[i/2]), weights)
		}
		a.advance(rowBytes / 2)
		b.advance(rowBytes)
	})
	returnTotal(sums)
}

// returnTotal ends a function with the sum of all float64 lanes, folded in halves.
func returnTotal(sums []vector) {
	sum := f64.total(sums)
	f64.storeFirst(result(), f64.op(faddp, sum, sum))
}

// addSquare adds (a − b)² to sum. It rounds the product before it adds, as the plain loops do.
func addSquare(sum, a, b vector) {
	difference := f64.op(fsub, a, b)
	f64.accumulate(sum, f64.op(fmul, difference, difference))
}

func squaredDistance()  { distance("squaredDistance", addSquare) }
func absoluteDistance() { distance("absoluteDistance", f64.addAbsolute) }

// distance keeps the 16 sums that every instruction set does.
func distance(name string, add term) {
	text(name, "func(a, b []float64) float64")
	a, b, sums := base("a"), base("b"), zeros(perRow)
	repeat(shifted(length("a"), 4), func() {
		left, right := load(a, perRow), load(b, perRow)
		for i, sum := range sums {
			add(sum, left[i], right[i])
		}
		a.advance(rowBytes)
		b.advance(rowBytes)
	})
	returnTotal(sums)
}

func squaredLeaf()  { leaf("squaredLeaf", addSquare) }
func absoluteLeaf() { leaf("absoluteLeaf", f64.addAbsolute) }

func leaf(name string, add term) {
	text(name, "func(sums *[32]float64, query, points []float64, stride int, limit float64) uint32")
	query, points, stride, sums := base("query"), base("points"), integer("stride"), zeros(2*perRow)
	repeat(length("query"), func() {
		q := f64.broadcast(query)
		for half := range 2 {
			for i, values := range load(points.plus(half*rowBytes), perRow) {
				add(sums[half*perRow+i], q, values)
			}
		}
		query.advance(8)
		points.stride(stride, 3)
	})
	store(pointer("sums"), sums...)
	limit := f64.parameter("limit")
	near := packBits(bitWeights(), len(sums), func(i int) vector { return f64.op(fcmge, limit, sums[i]) })
	emit("MOVW %v, %s", near, result())
}
