package simd

import "golang.org/x/sys/cpu"

func init() {
	if x := &cpu.X86; x.HasAVX2 && x.HasFMA && x.HasBMI1 {
		level = avx2
		if x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512VL {
			level = avx512
		}
	}
	kernels[avx2] = kernelSet{
		sumDifferences: [norms]tileKernel{sumSquaresAVX2, sumAbsolutesAVX2},
		sumGathered:    [norms]gatheredKernel{gatheredSquaresAVX2, gatheredAbsolutesAVX2},
		sumTerms:       sumTermsAVX2,
		atMost:         atMostAVX2,
		quadratic:      quadraticAVX2,
		exponential:    exponentialAVX2,
		multiplyStrip:  multiplyStripAVX2,
		sweep:          sweepAVX2,
		countBelow:     countBelowAVX2,
		sortKeys:       sortKeysAVX2,
		dot:            dotAVX2,
		distance:       [norms]distanceKernel{squaredDistanceAVX2, absoluteDistanceAVX2},
		leaf:           [norms]leafKernel{squaredLeafAVX2, absoluteLeafAVX2},

		subtractProduct: subtractProductAVX2,
		innerTile:       innerTileAVX2,
		solveForward:    solveForwardAVX2,
		solveBackward:   solveBackwardAVX2,
		sparseStep:      sparseStepAVX2,

		attract: [curves]attractKernel{attractStudentAVX2, attractFuzzyAVX2},
		repel:   [curves]repelKernel{repelStudentAVX2, repelFuzzyAVX2},
	}
	kernels[avx512] = kernelSet{
		sumDifferences: [norms]tileKernel{sumSquaresAVX512, sumAbsolutesAVX512},
		sumGathered:    [norms]gatheredKernel{gatheredSquaresAVX512, gatheredAbsolutesAVX512},
		sumTerms:       sumTermsAVX512,
		atMost:         atMostAVX512,
		quadratic:      quadraticAVX512,
		exponential:    exponentialAVX512,
		multiplyStrip:  multiplyStripAVX512,
		sweep:          sweepAVX512,
		countBelow:     countBelowAVX512,
		sortKeys:       sortKeysAVX512,
		dot:            dotAVX512,
		distance:       [norms]distanceKernel{squaredDistanceAVX512, absoluteDistanceAVX512},
		leaf:           [norms]leafKernel{squaredLeafAVX512, absoluteLeafAVX512},

		subtractProduct: subtractProductAVX512,
		innerTile:       innerTileAVX512,
		solveForward:    solveForwardAVX2,
		solveBackward:   solveBackwardAVX2,
		sparseStep:      sparseStepAVX2,

		attract: [curves]attractKernel{attractStudentAVX512, attractFuzzyAVX512},
		repel:   [curves]repelKernel{repelStudentAVX512, repelFuzzyAVX512},
	}
}
