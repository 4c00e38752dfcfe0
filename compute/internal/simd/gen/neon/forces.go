package main

// packet is simd.Packet, and bodyBytes the size of a simd.Body, which fills one register.
const packet, bodyBytes = 16, 16

func attractStudent() { attract("attractStudent", false) }
func attractFuzzy()   { attract("attractFuzzy", true) }
func repelStudent()   { repel("repelStudent", false) }
func repelFuzzy()     { repel("repelFuzzy", true) }

// attract gives each spring a lane.
func attract(name string, fuzzy bool) {
	const springsBytes = 8 * packet
	text(name, "func(pulls, own, bodies [][4]float32, start []int32, springs []struct{To [16]int32; Weight [16]float32}, soft, b, offset float32)")
	pulls, own, bodies, start, springs := base("pulls"), base("own"), base("bodies"), base("start"), base("springs")
	c := newCurve(fuzzy)
	repeat(length("own"), func() {
		at, sums := coordinates(load(own, 1)[0]), zeros(4)
		group := springs.at(start.int32(), 7)
		walk(group, springs.at(start.plus(4).int32(), 7), springsBytes, func() {
			for part := 0; part < 4*packet; part += vectorBytes {
				d := differences(gather(bodies, group.plus(part)), at)
				s, stiffness := c.soften(d), load(group.plus(4*packet+part), 1)[0]
				if fuzzy {
					u := c.power(s)
					f32.update(fmul, stiffness, stiffness, u)
					f32.update(fmla, s, s, u)
				}
				f32.update(fdiv, stiffness, stiffness, s)
				addScaled(sums, stiffness, d)
				f32.accumulate(sums[3], stiffness)
			}
		})
		store(pulls, f32.op(faddp, f32.op(faddp, sums[0], sums[1]), f32.op(faddp, sums[2], sums[3])))
		pulls.advance(bodyBytes)
		own.advance(bodyBytes)
		start.advance(4)
	})
}

// repel gives each pushed body a lane.
func repel(name string, fuzzy bool) {
	text(name, "func(pushes *[16][4]float32, rows *[16]int32, bodies [][4]float32, sources []int32, soft, b, offset float32)")
	pushes, rows, bodies := pointer("pushes"), pointer("rows"), base("bodies")
	c := newCurve(fuzzy)
	repeat(constant(packet/f32.count()), func() {
		at, sources, sums := gather(bodies, rows), base("sources"), zeros(4)
		repeat(length("sources"), func() {
			source := load(bodies.at(sources.int32(), 4), 1)[0]
			d, mass := differences(at, coordinates(source)), lane{source, 3}
			s := c.soften(d)
			if fuzzy {
				f32.update(fmla, s, s, c.power(s))
				addScaled(sums, f32.op(fdiv, f32.spread(mass), s), d)
			} else {
				likeness := f32.op(fdiv, c.one, s)
				strength := f32.op(fmul, likeness, mass)
				f32.accumulate(sums[3], strength)
				addScaled(sums, f32.op(fmul, strength, likeness), d)
			}
			sources.advance(4)
		})
		store(pushes, transpose(sums)...)
		pushes.advance(f32.count() * bodyBytes)
		rows.advance(vectorBytes)
	})
}

// coordinates fills a register with each coordinate of one body.
func coordinates(body vector) []vector {
	return each(3, func(axis int) vector { return f32.spread(lane{body, axis}) })
}

// gather returns a register for each coordinate of the four bodies whose numbers lie at index.
func gather(bodies, index address) []vector {
	return transpose(each(4, func(i int) vector { return load(bodies.at(index.plus(4*i).int32(), 4), 1)[0] }))[:3]
}

// transpose turns over the 4 × 4 matrix that four registers hold.
func transpose(r []vector) []vector {
	low01, low23 := named("VZIP1", f32, r[0], r[1]), named("VZIP1", f32, r[2], r[3])
	high01, high23 := named("VZIP2", f32, r[0], r[1]), named("VZIP2", f32, r[2], r[3])
	return []vector{
		named("VZIP1", f64, low01, low23), named("VZIP2", f64, low01, low23),
		named("VZIP1", f64, high01, high23), named("VZIP2", f64, high01, high23),
	}
}

func differences(a, b []vector) []vector {
	return each(len(a), func(axis int) vector { return f32.op(fsub, a[axis], b[axis]) })
}

func addScaled(sums []vector, factor vector, d []vector) {
	for axis := range d {
		f32.update(fmla, sums[axis], factor, d[axis])
	}
}

// curve holds the constants of a simd.Curve, and those of simd's power.
type curve struct {
	one, soft, b, offset        vector
	mantissa, octave, perOctave vector
	logBulge, powerBulge        [2]vector
}

func newCurve(fuzzy bool) curve {
	const octave = 1 << 23
	c := curve{one: constant32(1), soft: f32.parameter("soft")}
	if fuzzy {
		c.b = f32.parameter("b")
		c.offset = f32.parameter("offset")
		c.mantissa = pattern32(octave - 1)
		c.octave = constant32(octave)
		c.perOctave = constant32(1.0 / octave)
		c.logBulge = [2]vector{constant32(0.4229), constant32(-0.1592)}
		c.powerBulge = [2]vector{constant32(-0.3045), constant32(-0.0787)}
	}
	return c
}

// soften returns the squared length of d, plus Soft.
func (c curve) soften(d []vector) vector {
	s := copyVector(c.soft)
	for _, difference := range d {
		f32.update(fmla, s, difference, difference)
	}
	return s
}

func (c curve) power(s vector) vector {
	addBulge := func(t, fraction vector, line [2]vector) {
		height := f32.mulAdd(line[1], fraction, line[0])
		f32.update(fmls, fraction, fraction, fraction)
		f32.update(fmla, t, height, fraction)
	}
	logarithm := f32.op(fmul, f32.unary(scvtf, s), c.perOctave)
	addBulge(logarithm, f32.op(fsub, named("VORR", "B16", named("VAND", "B16", s, c.mantissa), c.one), c.one), c.logBulge)
	t := f32.mulAdd(logarithm, c.b, c.offset)
	addBulge(t, f32.op(fsub, t, f32.unary(frintm, t)), c.powerBulge)
	return f32.unary(fcvtzs, f32.op(fmul, t, c.octave))
}
