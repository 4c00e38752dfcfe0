package method

import (
	"context"
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cache"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/repair"
)

// JudgedK is the k whose graph is searched for short circuits. Sparser graphs
// have inlets that pass for folds, and denser ones hops too long to show a fold.
const JudgedK = repair.Degree

// These bound the work of a search that no repair asked for.
const (
	// In more local dimensions than these, the graph of a layered sheet is like that of a solid.
	layeredDims = 6
	// It examines so many edges, or one for each examinedShare rows. Those of a denser graph get that share of the number.
	examinedEdges = 1 << 14
	examinedShare = 8
)

func (p *Problem) repairedGraph(ctx context.Context, b backend.Backend, params Params) (*Graph, error) {
	g, err := p.Graph(ctx, b, Params{K: params.K, Radius: params.Radius})
	if err != nil {
		return nil, err
	}
	removed, err := p.Jumps(ctx, b, params)
	if err != nil || len(removed) == 0 {
		return g, err
	}
	rest, err := neighbors.Without(ctx, g.Lengths, removed)
	if err != nil {
		return nil, err
	}
	repaired, err := g.withEdges(ctx, rest, pick.All(p.Len()))
	if err != nil {
		return nil, err
	}
	repaired.Removed = removed
	return repaired, nil
}

// Jumps returns the short circuits of the unrepaired graph that params ask for, by
// whichever search first finds some. Repair starts with the one that finds them
// all, and diagnosis with the cheaper.
func (p *Problem) Jumps(ctx context.Context, b backend.Backend, params Params) (edges [][2]int, err error) {
	searches := []func(context.Context, backend.Backend, Params) ([][2]int, error){p.credibleCircuits, p.layerCrossings}
	if params.Repair {
		slices.Reverse(searches)
	}
	for _, search := range searches {
		if edges, err = search(ctx, b, params); err != nil || len(edges) > 0 {
			break
		}
	}
	return edges, err
}

func (p *Problem) credibleCircuits(ctx context.Context, b backend.Backend, params Params) ([][2]int, error) {
	edges, err := p.ShortCircuits(ctx, b, params)
	if err != nil || len(edges) == 0 {
		return nil, err
	}
	g, err := p.Graph(ctx, b, Params{K: params.K, Radius: params.Radius})
	if err != nil {
		return nil, err
	}
	return repair.Fitted().Credible(ctx, g.Lengths, edges)
}

// ShortCircuits returns the edges that jump between folds in the unrepaired
// graph that params ask for. Unless they also ask for repair, it examines only
// the longest edges, and none in many dimensions, so it may return only some.
func (p *Problem) ShortCircuits(ctx context.Context, b backend.Backend, params Params) ([][2]int, error) {
	k := min(JudgedK, p.Len()-1)
	if !params.Repair && p.Len() > ExactLimit && k < params.K && params.K <= UsualK {
		k = params.K // That saves large data from building another graph.
	}
	if dims, err := p.LocalDimension(ctx, b, k); err != nil || dims > layeredDims && !params.Repair {
		return nil, err
	}
	base, edges, err := p.judge(ctx, b, k, params)
	if err != nil {
		return nil, err
	}
	own := params.shared(base, edges)
	if params.Radius == 0 && params.K <= k {
		return own, nil
	}
	further, err := cache.Get(ctx, p.Stages, circuitsKey{params.K, params.Radius, params.Repair}, edgeBytes, func(ctx context.Context) ([][2]int, error) {
		dense, err := p.Graph(ctx, b, Params{K: params.K, Radius: params.Radius})
		if err != nil {
			return nil, err
		}
		return repair.Fitted().FurtherShortCircuits(ctx, p.Points, base.Lengths, edges, dense.Lengths, p.budget(params)/examinedShare)
	})
	return append(own, further...), err
}

// layerCrossings returns the edges of the unrepaired graph that jump between the
// layers of a sheet. They may be so many that none stands out for ShortCircuits.
// Unless params ask for repair, it takes a glance, and passes over long
// rows that spread in many dimensions.
func (p *Problem) layerCrossings(ctx context.Context, b backend.Backend, params Params) ([][2]int, error) {
	k := min(JudgedK, p.Len()-1)
	if dims, err := p.LocalDimension(ctx, b, k); err != nil || dims > layeredDims && p.Columns() > longRow && !params.Repair {
		return nil, err
	}
	sought := max(2, params.Dims)
	if params.Repair {
		sought = 0
	}
	layers, err := cache.Get(ctx, p.Stages, layersKey(sought), (*repair.Layers).Bytes, func(ctx context.Context) (*repair.Layers, error) {
		nb, err := p.Neighbors(ctx, b, k)
		if err != nil {
			return nil, err
		}
		search := repair.Search{Dims: sought}
		if params.Repair {
			known, err := p.ShortCircuits(ctx, b, Params{K: k})
			if err != nil {
				return nil, err
			}
			search.Known = len(known)
		}
		return repair.Fitted().FindLayers(ctx, p.Points, nb, search)
	})
	if layers == nil {
		return nil, err
	}
	g, err := p.Graph(ctx, b, Params{K: params.K, Radius: params.Radius})
	if err != nil {
		return nil, err
	}
	return layers.Crossings(ctx, g.Lengths)
}

// These are keys among a problem's Stages.
type (
	circuitsKey graphKey
	layersKey   int // It is the dimension of the sheet that was sought, or 0 for any.
)

func edgeBytes(edges [][2]int) int64 { return 16 * int64(len(edges)) }

// judge returns the k-nearest graph and its short circuits.
func (p *Problem) judge(ctx context.Context, b backend.Backend, k int, params Params) (*Graph, [][2]int, error) {
	g, err := p.Graph(ctx, b, Params{K: k})
	if err != nil {
		return nil, nil, err
	}
	edges, err := cache.Get(ctx, p.Stages, circuitsKey{k: k, repair: params.Repair}, edgeBytes, func(ctx context.Context) ([][2]int, error) {
		near, err := p.withoutOutliers(ctx, g.Lengths)
		if err != nil {
			return nil, err
		}
		return repair.Fitted().ShortCircuits(ctx, p.Points, near, p.budget(params))
	})
	return g, edges, err
}

// budget is the number of edges to examine. Only repair affords them all.
func (p *Problem) budget(params Params) int {
	if params.Repair {
		return math.MaxInt32
	}
	return max(examinedEdges, p.Len()/examinedShare)
}

// shared returns those edges of a k-nearest graph that p's graph has too.
func (p Params) shared(g *Graph, edges [][2]int) [][2]int {
	lists := func(i, j int) bool { return slices.Contains(g.Lists[i][:min(p.K, len(g.Lists[i]))], int32(j)) }
	return slices.DeleteFunc(slices.Clone(edges), func(e [2]int) bool {
		if p.Radius > 0 {
			return g.Lengths.At(e[0], e[1]) > p.Radius
		}
		return !lists(e[0], e[1]) && !lists(e[1], e[0])
	})
}
