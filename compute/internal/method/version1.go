package method

import (
	"context"
	"math"

	"github.com/unroll-app/unroll/compute/internal/quality"
)

// A project file of version 1 stores no chosen k or σ², so the rule that chose them is part of
// its format. It starts from the same first choice as today's, and this file has the rest.

var version1Parameter = Parameter{Name: "version1-defaults", Title: "Old defaults", Help: "choose k and σ² as a project file of version 1 means them",
	Max: 1, Switch: true, Hidden: true, field: func(p *Params) any { return &p.Version1 }}

// version1Small is the most rows on which LLE and diffusion maps compared all their fallbacks.
const version1Small = 500

// improveAsVersion1 takes the first fallback that lets no rows take over a coordinate, or on a small table the most trustworthy.
func (c Chooser) improveAsVersion1(ctx context.Context, best *Solution) (*Solution, error) {
	const worthwhile = 0.003
	p := best.Params
	others := c.version1Fallbacks(p)
	if len(others) == 0 {
		return best, nil
	}
	compare := (c.Recipe.Rebuilds || c.Recipe.Links == ByKernel) && c.Problem.Len() <= version1Small
	for latest, record := best, math.Inf(-1); ; others = others[1:] {
		merit, err := latest.version1Merit(ctx, compare)
		if err != nil {
			return nil, err
		}
		if merit > record+worthwhile && latest.Pieces <= best.Pieces {
			best, record = latest, merit
		}
		if steady := record > math.Inf(-1); len(others) == 0 || steady && (!compare || others[0].Independent != p.Independent) {
			return best, nil
		}
		if leaps, err := c.leaps(ctx, latest.Params.K, others[0].K); leaps || err != nil {
			return best, ctx.Err()
		}
		if latest, err = c.solve(ctx, others[0]); err != nil {
			return best, ctx.Err() // A wider graph may not fit in memory.
		}
	}
}

func (c Chooser) version1Fallbacks(p Params) (others []Params) {
	const growth = 1.5
	if c.Recipe.fallbacks == nil {
		return nil
	}
	n, count := c.Problem.Len(), 4
	if c.Recipe.Links == ByKernel && n <= version1Small {
		count = 6
	}
	for wider := p; len(others) < count && wider.K < n-1 && (!c.Recipe.tangential || wider.K < UsualK); others = append(others, wider) {
		if wider.K > 0 {
			wider.K = min(int(math.Ceil(growth*float64(wider.K))), n-1)
		} else {
			wider.Sigma2 *= growth
		}
	}
	for _, k := range []int{8, 6} {
		if c.Recipe.tangential && c.Recipe.LeastK(p.Dims) <= k && k < p.K {
			others = append(others, p.With("k", float64(k)))
		}
	}
	if len(others) > 0 && !p.Independent {
		others = append(others, p.With("independent", 1))
	}
	if n > ExactLimit {
		return others[:min(1, len(others))]
	}
	return others
}

// version1Merit is −∞ if a few rows take over a coordinate, and otherwise 0, or the trustworthiness if that is asked for.
func (s *Solution) version1Merit(ctx context.Context, trustworthiness bool) (float64, error) {
	layout, err := s.layout(ctx, 0, version1Gap)
	if err != nil {
		return 0, err
	}
	if y, _ := layout.MainPiece(); len(quality.Spikes(y, quality.SafeShare)) > 0 {
		return math.Inf(-1), nil
	}
	if !trustworthiness {
		return 0, nil
	}
	kept, err := quality.Neighborhoods(ctx, s.Problem.Points, layout.Coords)
	if err != nil {
		return 0, err
	}
	return kept.Trustworthiness, nil
}

// version1Gap is the gap between pieces under which version 1 compared pictures.
func version1Gap(extent, share, main float64) float64 {
	return 0.15 * max(extent, max(share, minorShare)*main)
}
