//go:build cgo

package gpu

import (
	"cmp"
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/shaders/device"
)

const (
	// widening is the most by which the number of rows that a query has met may
	// multiply between prunings. Rows come shuffled, so about (widening − 1)·k pass its limit.
	widening = 4
	// mostNeighbors is the largest k for the device. Beyond it the time goes to
	// ranking on the CPU, and a pruning could outrun llvmpipeLoops.
	mostNeighbors = 300
	// selectionPasses is how many times prune.comp may read a list in search of its k-th.
	selectionPasses = 24
	pruneThreads    = 64
	candidateBytes  = 12
)

// search finds, for each query, a short list of rows that is sure to hold its k nearest.
//
// It goes band by band of queries. Each query has a limit, the k-th least upper
// bound that it has met, and only pairs within it are kept. A search of a table
// for its own rows computes the upper triangle, and serves both rows of a pair.
type search struct {
	*job
	queries, rows *rowSet
	k, capacity   int
	match, prune  *kernel
	survivors     *device.Buffer
}

// Nearest implements backend.Backend.
func (b *Backend) Nearest(ctx context.Context, p backend.Points, queries *mat.Dense, k int) (*backend.Neighbors, error) {
	if p.Metric == backend.Precomputed || k < 1 || k > min(mostNeighbors, p.Len()-1) {
		return b.host.Nearest(ctx, p, queries, k)
	}
	r, err := b.nearestOnDevice(ctx, p, queries, k)
	if err == nil {
		err = r.finishOn(ctx, b.host)
	}
	if err == nil {
		err = checkNearest(r.spotChecks, r.Neighbors, r.own)
	}
	if err != nil {
		return nil, err
	}
	return r.Neighbors, nil
}

// nearestOnDevice searches by products where they suit. If their bounds prove
// too loose, as within tight clusters far from the centre, it searches again by differences.
func (b *Backend) nearestOnDevice(ctx context.Context, p backend.Points, queries *mat.Dense, k int) (*ranking, error) {
	l, err := newQuickLayout(ctx, p, queries)
	if err != nil {
		return nil, err
	}
	r, err := b.searchAndRank(ctx, l, p, queries, k)
	if err != nil || l.sum != products || len(r.crowded()) <= r.Len()/8 {
		return r, err
	}
	if l, err = newLayout(ctx, p, queries); err != nil {
		return nil, err
	}
	return b.searchAndRank(ctx, l, p, queries, k)
}

// searchAndRank has the CPU rank each band while the device searches for the next.
func (b *Backend) searchAndRank(ctx context.Context, l *layout, p backend.Points, queries *mat.Dense, k int) (*ranking, error) {
	j := b.newJob(ctx)
	defer j.finish()
	s := j.newSearch(l, p.X, queries, k)
	lists, err := backend.NewNeighbors(ctx, s.queries.count, k)
	if err != nil {
		return nil, err
	}
	r := newRanking(p, queries, lists, s.queries, s.rows)
	ranked := make(chan error)
	go func() {
		var err error
		r.spotChecks, err = distanceSpotChecks(ctx, p, queries) // There is nothing to rank yet, so this costs no time.
		ranked <- cmp.Or(err, r.rankAll(ctx))
	}()
	s.eachBand(r.submit)
	close(r.pending)
	j.fail(<-ranked)
	return r, j.err
}

func (s *search) eachBand(found func(shortlists)) {
	for lo := 0; lo < s.queries.tiles && s.err == nil; {
		hi := min(lo+s.band, s.queries.tiles)
		if s.mirrored() {
			hi = min(hi, max(1, widening*lo))
		}
		s.searchBand(lo, hi)
		for band := range s.queries.spans(lo, hi, s.band) {
			if lists := s.collect(band); s.err == nil {
				found(lists)
			}
		}
		lo = hi
	}
}

func (j *job) newSearch(l *layout, x, queries *mat.Dense, k int) *search {
	if queries == nil {
		k++ // Each row finds itself.
	}
	s := &search{job: j, k: k, capacity: (widening+1)*k + j.tile + 32}
	order := rand.New(rand.NewPCG(1, 1)).Perm(x.RawMatrix().Rows)
	if queries == nil {
		s.rows = j.store(l, x, order, s.capacity*candidateBytes)
		s.queries = s.rows
	} else {
		s.rows = j.store(l, x, order, 0)
		s.queries = j.store(l, queries, nil, s.capacity*candidateBytes)
		j.storeStates(s.queries)
	}
	j.storeStates(s.rows)
	s.match = j.tileKernel("nearest", l, 0)
	s.prune = j.kernel(variant{name: "prune", threads: pruneThreads})
	s.survivors = j.buffer(min(j.pageBytes, 4*min(j.band, s.queries.tiles)*j.tile*(s.capacity+3)))
	return s
}

func (s *search) mirrored() bool { return s.queries == s.rows }

// searchBand compares the queries in tiles lo up to hi with every row that they have not met.
func (s *search) searchBand(lo, hi int) {
	from, to := 0, 1
	if s.mirrored() {
		from, to = lo, max(hi, widening*lo)
	}
	for ; from < s.rows.tiles; from, to = to, widening*to {
		for left := range s.queries.spans(lo, hi, hi) {
			for right := range s.rows.spans(from, to, to) {
				s.runTiles(s.match, s.rows.layout, left, right, device.Uniforms{
					"capacity": s.capacity, "mirror": s.mirrored(),
					"leftBase": left.first, "leftStride": left.tiles * s.tile,
					"rightBase": right.first, "rightStride": right.tiles * s.tile,
				}, left.states, right.states, left.lists, cmp.Or(right.lists, left.lists))
			}
		}
		if to < s.rows.tiles {
			s.pruneTiles(lo, hi)
		}
	}
	if s.mirrored() {
		s.pruneTiles(hi, s.rows.tiles)
	}
}

func (s *search) pruneTiles(lo, hi int) {
	for tiles := range s.queries.spans(lo, hi, hi) {
		s.pruneSpan(tiles, false)
	}
}

func (s *search) pruneSpan(tiles span, collect bool) (count int) {
	count = min(tiles.hi*s.tile, s.queries.count) - tiles.lo*s.tile
	s.run(s.prune, groups(count, pruneThreads), pruneThreads*s.capacity*selectionPasses, device.Uniforms{
		"firstRow": (tiles.lo - tiles.first) * s.tile, "rowCount": count, "stride": tiles.tiles * s.tile,
		"k": s.k, "capacity": s.capacity, "margin": float32(s.rows.margin()), "collect": collect,
	}, tiles.states, tiles.lists, s.survivors)
	return count
}

// collect prunes a finished band and reads what is left.
func (s *search) collect(band span) shortlists {
	used := []int32{0}
	write(s.job, s.survivors, used)
	lists := shortlists{first: band.lo * s.tile, count: s.pruneSpan(band, true)}
	read(s.job, s.survivors, 0, used)
	if used[0] < 0 || int(used[0]) > lists.count*s.capacity {
		s.fail(errWrong)
		return lists
	}
	lists.words = make([]int32, 2*lists.count+int(used[0]))
	read(s.job, s.survivors, 4, lists.words)
	if !lists.wellFormed(s.rows.count) {
		s.fail(errWrong)
	}
	return lists
}
