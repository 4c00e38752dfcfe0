// Command gen writes the assembly of package simd, each kernel once for AVX2
// and once for AVX-512. Its argument names the file to write. Run it through
// go generate in that package.
package main

import (
	"flag"
	"log"

	. "github.com/mmcloughlin/avo/build"
)

var files = map[string][]func(vec){
	"tile":    {sumSquares, sumAbsolutes, gatheredSquares, gatheredAbsolutes, atMost, quadratic, exponential},
	"product": {multiplyStrip},
	"dense64": {subtractProduct, innerTile},
	"quads":   {narrow(solveForward), narrow(solveBackward), narrow(sparseStep)},
	"forces":  {attractStudent, attractFuzzy, repelStudent, repelFuzzy},
	"terms":   {sumTerms},
	"sweep":   {sweep},
	"row":     {countBelow, sortKeys, dot, squaredDistance, absoluteDistance, squaredLeaf, absoluteLeaf},
}

func main() {
	flag.Parse()
	kernels, ok := files[flag.Arg(0)]
	if !ok {
		log.Fatalf("no file is named %q", flag.Arg(0))
	}
	for _, kernel := range kernels {
		kernel(avx2)
		kernel(avx512)
	}
	Generate()
}
