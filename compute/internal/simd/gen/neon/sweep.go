package main

func sweep() {
	const edgeBytes, group = 8, 4
	text("sweep", "func(paths []float32, stale []bool, order, start []int32, edges []struct{To int32; Length float32}, margin float32) int")
	paths, stale, order, start, edges := base("paths"), base("stale"), base("order"), base("start"), base("edges")
	margin, weights := f32.parameter("margin"), bitWeights()
	improved, one := constant(0), constant(1)

	visit := func(vertex word) {
		bounds := start.at(vertex, 2)
		first, end := edges.at(bounds.int32(), 3), edges.at(bounds.plus(4).int32(), 3)
		eachEdge := func(body func(edge address)) {
			at := first.clone()
			walk(at, end, group*edgeBytes, func() {
				for i := range group {
					body(at.plus(i * edgeBytes))
				}
			})
		}
		own := paths.at(vertex, 7)
		best := load(own, perRow)
		eachEdge(func(edge address) {
			step := f32.broadcast(edge.plus(4))
			for i, theirs := range load(paths.at(edge.int32(), 7), perRow) {
				f32.update(fmin, best[i], best[i], f32.op(fadd, theirs, step))
			}
		})
		before := load(own, perRow)
		shorter := packBits(weights, perRow, func(i int) vector { return f32.op(fcmgt, before[i], f32.op(fmul, best[i], margin)) })
		store(own, best...)
		skipping(func(past string) {
			emit("CBZ %v, %s", shorter, past)
			emit("ADD $1, %v", improved)
			eachEdge(func(edge address) { emit("MOVB %v, (%v)(%v)", one, stale.word, edge.int32()) })
		})
	}
	repeat(length("order"), func() {
		vertex := order.int32()
		order.advance(4)
		isStale := stale.at(vertex, 0)
		skipping(func(past string) {
			emit("CBZ %v, %s", compute("MOVBU %v", isStale), past)
			visit(vertex)
			emit("MOVB ZR, %v", isStale)
		})
	})
	emit("MOVD %v, %s", improved, result())
}
