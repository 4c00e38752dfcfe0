package study

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

const (
	density   = "density"
	noise     = "noise"
	hole      = "hole"
	scaling   = "scaling"
	dimension = "dimension"
)

// claim is a finding of the paper, with the rule that stands in for its words.
type claim struct {
	variant, text, rule string
	test                func(*judge)
}

func claims() []claim {
	return []claim{
		{"", "The two measures are highly correlated.",
			"In each experiment, the rank correlation of mean Q_clas and mean Q_reg, over the four methods and all levels, is at least 0.7.",
			measuresCorrelate},
		{"", "LLE is less stable than the other methods, above all in regression.",
			"LLE's median standard error of Q_reg, over all levels of all experiments, exceeds that of each other method.",
			lleIsUnstable},
		{density, "Performance does not converge until n ≥ 2,500.",
			"For each method, at the largest n below 2,500, one of its scores is still clearly worse than its average from n = 2,500 on.",
			convergesLate},
		{density, "At low density, diffusion maps beat the other methods in classification.",
			"Averaged over n ≤ 1,000, their Q_clas is clearly below that of each other method.",
			func(j *judge) { diffusionLeads(j, j.levels(isSparse)) }},
		{density, "They have no such lead in regression, so they keep only the local structure.",
			"Averaged over n ≤ 1,000, their Q_reg is not clearly below that of the best other method.",
			diffusionIsLocal},
		{noise, "Performance deteriorates once the noise's variance exceeds 0.5.",
			"Each score of each method is clearly worse averaged over variances above 0.5 than over the others.",
			noiseHarms},
		{noise, "Isomap deteriorates no faster than the other methods, despite short circuits.",
			"Isomap's Q_reg loss first exceeds 0.5 at a level no lower than that of each other method. A pair that does so from the first level on is not compared.",
			isomapLasts},
		{noise, "Diffusion maps and Laplacian eigenmaps are especially robust to low noise.",
			"From no noise to the average over variances up to 0.5, the Q_reg of each rises less than that of Isomap and of LLE.",
			robustToLowNoise},
		{noise, "Diffusion maps keep the local structure as the noise grows.",
			"Averaged over variances above 0.5, their Q_clas is clearly below that of each other method.",
			func(j *judge) { diffusionLeads(j, j.levels(isNoisy)) }},
		{hole, "A hole of any size has no significant effect.",
			"For each score of each method, no size of hole adds more than 0.25 to the loss without a hole.",
			holesAreHarmless},
		{scaling, "Under scaling, the classification task is easier to satisfy than the regression task.",
			"For each method, the Q_clas loss is below the Q_reg loss, averaged over all s.",
			localSurvivesScaling},
		{scaling, "The methods struggle to recover the global structure outside 0.5 ≤ s ≤ 2.",
			"For each method, the average Q_reg loss is at most 0.5 inside that range, and above 0.5 on each side of it.",
			scalingHarms},
		{scaling, "LLE, Laplacian eigenmaps and diffusion maps suffer most from it.",
			"Averaged outside that range, Isomap's Q_reg is clearly below that of each of the three.",
			isomapResistsScaling},
		{dimension, "Performance begins to deteriorate when d > 3.",
			"For each method, the Q_reg loss first exceeds 0.5 at d = 4.",
			dimensionHarms},
		{dimension, "The methods have no significant advantage over PCA when d > 4.",
			"Averaged over d > 4, neither score of any method is clearly below PCA's.",
			noBetterThanPCA},
	}
}

// broken is the loss above which a method counts as having failed.
const broken = 0.5

func fourMethods() []string { return []string{isomap, lle, laplacian, diffusion} }

func otherThan(method string) []string {
	return slices.DeleteFunc(fourMethods(), func(m string) bool { return m == method })
}

func isSparse(n float64) bool       { return n <= 1000 }
func isNoisy(variance float64) bool { return variance > 0.5 }
func isDistorted(s float64) bool    { return s < 0.5 || s > 2 }

func measuresCorrelate(j *judge) {
	for _, e := range j.experiments {
		var means [2][]float64
		for _, method := range fourMethods() {
			for _, m := range Paper().Measures() {
				for _, p := range j.study.Curve(e, method, m) {
					means[m] = append(means[m], p.Mean)
				}
			}
		}
		if len(means[QClas]) > 2 {
			r := stat.Correlation(ranks(means[QClas]), ranks(means[QReg]), nil)
			j.check(r >= 0.7, "%s: %.2f", j.study.Info(e).Title, r)
		}
	}
}

// ranks gives tied values the mean of their ranks.
func ranks(values []float64) []float64 {
	ranks := make([]float64, len(values))
	for i, v := range values {
		for _, other := range values {
			if other < v {
				ranks[i]++
			} else if other == v {
				ranks[i] += 0.5
			}
		}
	}
	return ranks
}

func lleIsUnstable(j *judge) {
	medianError := func(method string) float64 {
		var errors []float64
		for _, e := range j.experiments {
			for _, p := range j.study.Curve(e, method, QReg) {
				errors = append(errors, p.StdErr)
			}
		}
		if len(errors) == 0 {
			return math.NaN()
		}
		slices.Sort(errors)
		return (errors[(len(errors)-1)/2] + errors[len(errors)/2]) / 2
	}
	own := medianError(lle)
	for _, method := range otherThan(lle) {
		other := medianError(method)
		j.check(own > other, "LLE %.2g, %s %.2g", own, Title(method), other)
	}
}

func convergesLate(j *judge) {
	before, after := j.levels(func(n float64) bool { return n < 2500 }), j.levels(func(n float64) bool { return n >= 2500 })
	if len(before) == 0 {
		return
	}
	last := before[len(before)-1]
	for _, method := range fourMethods() {
		clas, reg := j.score(method, QClas, last), j.score(method, QReg, last)
		finalClas, finalReg := j.score(method, QClas, after...), j.score(method, QReg, after...)
		j.check(finalClas.clearlyBelow(clas) || finalReg.clearlyBelow(reg),
			"%s: Q_clas %v at n = %g, then %v; Q_reg %v, then %v", Title(method), clas, last, finalClas, reg, finalReg)
	}
}

func diffusionLeads(j *judge, levels []float64) { leads(j, diffusion, QClas, levels) }

func isomapResistsScaling(j *judge) { leads(j, isomap, QReg, j.levels(isDistorted)) }

func leads(j *judge, leader string, m Measure, levels []float64) {
	own := j.score(leader, m, levels...)
	for _, method := range otherThan(leader) {
		other := j.score(method, m, levels...)
		j.check(own.clearlyBelow(other), "%s %v, %s %v", Title(leader), own, Title(method), other)
	}
}

func diffusionIsLocal(j *judge) {
	score := func(method string) estimate { return j.score(method, QReg, j.levels(isSparse)...) }
	best := isomap
	for _, method := range otherThan(diffusion) {
		if score(method).mean < score(best).mean {
			best = method
		}
	}
	j.check(!score(diffusion).clearlyBelow(score(best)), "%s %v, %s %v", Title(diffusion), score(diffusion), Title(best), score(best))
}

func noiseHarms(j *judge) {
	quiet := j.levels(func(variance float64) bool { return !isNoisy(variance) })
	for _, method := range fourMethods() {
		for _, m := range Paper().Measures() {
			low, high := j.score(method, m, quiet...), j.score(method, m, j.levels(isNoisy)...)
			j.check(low.clearlyBelow(high), "%s, %s: %v, then %v", Title(method), m.Title(), low, high)
		}
	}
}

// breakdown is the first level at which a method's Q_reg is broken: +Inf if at none.
func breakdown(j *judge, method string) float64 {
	for _, level := range j.experiments[0].Levels {
		if loss := j.loss(method, QReg, level); math.IsNaN(loss) {
			return loss
		} else if loss > broken {
			return level
		}
	}
	return math.Inf(1)
}

func isomapLasts(j *judge) {
	levels, own := j.experiments[0].Levels, breakdown(j, isomap)
	for _, method := range otherThan(isomap) {
		// Two methods that never worked say nothing about which lasts longer.
		if other := breakdown(j, method); len(levels) > 1 && max(own, other) > levels[0] {
			j.check(own >= other, "Isomap at a variance of %g, %s at %g", own, Title(method), other)
		}
	}
}

func robustToLowNoise(j *judge) {
	low := j.levels(func(variance float64) bool { return variance > 0 && !isNoisy(variance) })
	rise := func(method string) float64 { return j.score(method, QReg, low...).mean - j.score(method, QReg, 0).mean }
	for _, robust := range []string{diffusion, laplacian} {
		for _, other := range []string{isomap, lle} {
			j.check(rise(robust) < rise(other), "%s %+.2f, %s %+.2f", Title(robust), rise(robust), Title(other), rise(other))
		}
	}
}

func holesAreHarmless(j *judge) {
	for _, method := range fourMethods() {
		for _, m := range Paper().Measures() {
			worst, where := math.Inf(-1), math.NaN()
			for _, size := range j.levels(func(size float64) bool { return size > 0 }) {
				if added := j.loss(method, m, size) - j.loss(method, m, 0); added > worst {
					worst, where = added, size
				}
			}
			j.check(worst <= 0.25, "%s, %s: at most %+.2f, at h = %g", Title(method), m.Title(), worst, where)
		}
	}
}

func localSurvivesScaling(j *judge) {
	all := j.experiments[0].Levels
	for _, method := range fourMethods() {
		clas, reg := j.loss(method, QClas, all...), j.loss(method, QReg, all...)
		j.check(clas < reg, "%s: Q_clas loss %.2f, Q_reg loss %.2f", Title(method), clas, reg)
	}
}

func scalingHarms(j *judge) {
	for _, method := range fourMethods() {
		loss := func(keep func(float64) bool) float64 { return j.loss(method, QReg, j.levels(keep)...) }
		below := loss(func(s float64) bool { return s < 0.5 })
		inside := loss(func(s float64) bool { return !isDistorted(s) })
		above := loss(func(s float64) bool { return s > 2 })
		j.check(below > broken && inside <= broken && above > broken,
			"%s: %.2f below, %.2f inside, %.2f above", Title(method), below, inside, above)
	}
}

func dimensionHarms(j *judge) {
	for _, method := range fourMethods() {
		first := breakdown(j, method)
		j.check(first == 4, "%s: first at d = %g; loss %.3g at d = 3, and %.3g at d = 4",
			Title(method), first, j.loss(method, QReg, 3), j.loss(method, QReg, 4))
	}
}

func noBetterThanPCA(j *judge) {
	high := j.levels(func(d float64) bool { return d > 4 })
	for _, method := range fourMethods() {
		for _, m := range Paper().Measures() {
			own, baseline := j.score(method, m, high...), j.score(pca, m, high...)
			j.check(!own.clearlyBelow(baseline), "%s, %s: %v, PCA %v", Title(method), m.Title(), own, baseline)
		}
	}
}
