package simd

// Every arm64 processor has NEON.
func init() {
	level = neon
	k := &kernels[neon]
	*k = kernels[plain] // A kernel with no version here keeps its twin.

	k.sumDifferences = [norms]tileKernel{sumSquaresNEON, sumAbsolutesNEON}
	k.sumGathered = [norms]gatheredKernel{gatheredSquaresNEON, gatheredAbsolutesNEON}
	k.sumTerms = sumTermsNEON
	k.atMost = atMostNEON
	k.quadratic = quadraticNEON
	k.exponential = exponentialNEON
	k.multiplyStrip = multiplyStripNEON
	k.sweep = sweepNEON
	k.countBelow = countBelowNEON
	k.sortKeys = sortKeysNEON
	k.dot = dotNEON
	k.distance = [norms]distanceKernel{squaredDistanceNEON, absoluteDistanceNEON}
	k.leaf = [norms]leafKernel{squaredLeafNEON, absoluteLeafNEON}

	k.subtractProduct = subtractProductNEON
	k.innerTile = innerTileNEON
	k.solveForward = solveForwardNEON
	k.solveBackward = solveBackwardNEON
	k.sparseStep = sparseStepNEON

	k.attract = [curves]attractKernel{student: attractStudentNEON, fuzzy: attractFuzzyNEON}
	k.repel = [curves]repelKernel{student: repelStudentNEON, fuzzy: repelFuzzyNEON}
}
