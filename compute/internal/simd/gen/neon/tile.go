package main

import "math"

func sumSquares()        { sumDifferences("sumSquares", fuseSquare) }
func sumAbsolutes()      { sumDifferences("sumAbsolutes", f32.addAbsolute) }
func gatheredSquares()   { sumGathered("gatheredSquares", fuseSquare) }
func gatheredAbsolutes() { sumGathered("gatheredAbsolutes", f32.addAbsolute) }

// term adds a function of a − b to sum.
type term func(sum, a, b vector)

func fuseSquare(sum, a, b vector) {
	difference := f32.op(fsub, a, b)
	f32.update(fmla, sum, difference, difference)
}

func (l lanes) addAbsolute(sum, a, b vector) { l.accumulate(sum, l.op(fabd, a, b)) }

func sumDifferences(name string, add term) {
	text(name, "func(t *[1024]float32, rows, columns []float32, used uint64, onto bool)")
	tile, rows := pointer("t"), base("rows")
	repeat(constant(side/2), func() {
		sumTwoRows(tile, add, func(coordinate word) [2]address {
			first := rows.at(coordinate, 7)
			return [2]address{first, first.plus(4)}
		})
		rows.advance(2 * 4)
	})
}

func sumGathered(name string, add term) {
	text(name, "func(t *[1024]float32, points []float32, starts []int, columns []float32, used uint64, onto bool)")
	tile, points, starts := pointer("t"), base("points"), base("starts")
	repeat(shifted(length("starts"), 1), func() {
		first, second := points.at(compute("MOVD %v", starts), 2), points.at(compute("MOVD %v", starts.plus(8)), 2)
		sumTwoRows(tile, add, func(coordinate word) [2]address {
			return [2]address{first.at(coordinate, 2), second.at(coordinate, 2)}
		})
		starts.advance(2 * 8)
	})
}

// sumTwoRows keeps two rows of a tile in registers through the whole depth of a panel, and
// then moves tile past them. locate says where a coordinate of their two points lies.
func sumTwoRows(tile address, add term, locate func(coordinate word) [2]address) {
	columns, sums := base("columns"), zeros(2*perRow)
	eachBit(integer("used"), func(coordinate word) {
		across := load(columns.at(coordinate, 7), perRow)
		for r, at := range locate(coordinate) {
			down := f32.broadcast(at)
			for c := range across {
				add(sums[r*perRow+c], across[c], down)
			}
		}
	})
	skipping(func(past string) {
		emit("CBZ %v, %s", compute("MOVBU %s", frame(parameter("onto"))), past)
		for r := range 2 {
			for c, old := range load(tile.plus(r*rowBytes), perRow) {
				f32.accumulate(sums[r*perRow+c], old)
			}
		}
	})
	store(tile, sums...)
	tile.advance(2 * rowBytes)
}

func atMost() {
	text("atMost", "func(marks *[32]uint32, t *[1024]float32, rowLimit, columnLimit *[32]float32) uint32")
	marks, tile, rowLimit := pointer("marks"), pointer("t"), pointer("rowLimit")
	columnLimit, weights, marked := load(pointer("columnLimit"), perRow), bitWeights(), constant(0)
	repeat(constant(side), func() {
		ofRow, entries := f32.broadcast(rowLimit), load(tile, perRow)
		bits := packBits(weights, perRow, func(i int) vector {
			return f32.op(fcmge, f32.op(fmaxnm, ofRow, columnLimit[i]), entries[i])
		})
		emit("MOVW %v, %v", bits, marks)
		emit("CMP $0, %v", bits)
		emit("EXTRW $1, %[1]v, %[2]v, %[1]v", marked, compute("CSET NE")) // The new bit enters from the top.
		marks.advance(4)
		rowLimit.advance(4)
		tile.advance(rowBytes)
	})
	emit("MOVW %v, %s", marked, result())
}

// mapTile sets each register of a tile to a function of the same one in another.
func mapTile(dst, src address, f func(x vector) vector) {
	repeat(constant(side), func() {
		row := load(src, perRow)
		store(dst, each(perRow, func(i int) vector { return f(row[i]) })...)
		src.advance(rowBytes)
		dst.advance(rowBytes)
	})
}

func quadratic() {
	text("quadratic", "func(dst, src *[1024]float32, a, b float32)")
	a, b := f32.parameter("a"), f32.parameter("b")
	mapTile(pointer("dst"), pointer("src"), func(x vector) vector { return f32.op(fmul, f32.mulAdd(a, x, b), x) })
}

// exponential takes the same steps as its namesake for x86, which explains them.
func exponential() {
	const degree = 7
	text("exponential", "func(t *[1024]float32, factor, offset float32)")
	factor, offset := f32.parameter("factor"), f32.parameter("offset")
	floor, rounder := constant32(-127), constant32(3<<22+127)
	series := each(degree, func(i int) vector {
		return constant32(float32(math.Pow(math.Ln2, float64(i+1)) / math.Gamma(float64(i+2))))
	})
	mapTile(pointer("t"), pointer("t"), func(x vector) vector {
		exponent := f32.op(fmaxnm, f32.op(fmul, x, factor), floor)
		power := f32.op(fadd, exponent, rounder)
		r := f32.op(fsub, exponent, f32.op(fsub, power, rounder))
		emit("VSHL $23, %[1]v.S4, %[1]v.S4", power)
		p := series[degree-1]
		for i := degree - 2; i >= 0; i-- {
			p = f32.mulAdd(p, r, series[i])
		}
		return f32.mulAdd(power, f32.op(fmul, p, r), f32.op(fsub, power, offset))
	})
}

// multiplyStrip takes each tile through all vectors while it is in the first cache.
// It uses four of each row's partial sums.
func multiplyStrip() {
	const partialBytes, unroll = 64, 4
	text("multiplyStrip", "func(strip [][1024]float32, rowX, columnX, columnY, partial []float32)")
	tile, columnX, columnY := base("strip"), base("columnX"), base("columnY")
	repeat(length("strip"), func() {
		rowX, partial := base("rowX"), base("partial")
		repeat(shifted(length("rowX"), 5), func() {
			x, sums, row := load(columnX, perRow), zeros(perRow), tile.clone()
			repeat(constant(side/unroll), func() {
				for r, weight := range f32.scalars(rowX, unroll) {
					dot := load(partial.plus(r*partialBytes), 1)[0]
					for i, entries := range load(row.plus(r*rowBytes), perRow) {
						f32.update(fmla, sums[i], entries, weight)
						f32.update(fmla, dot, entries, x[i])
					}
					store(partial.plus(r*partialBytes), dot)
				}
				row.advance(unroll * rowBytes)
				rowX.advance(unroll * 4)
				partial.advance(unroll * partialBytes)
			})
			for i, old := range load(columnY, perRow) {
				f32.accumulate(sums[i], old)
			}
			store(columnY, sums...)
			columnX.advance(rowBytes)
			columnY.advance(rowBytes)
		})
		tile.advance(side * rowBytes)
	})
}
