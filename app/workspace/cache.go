package workspace

import (
	"maps"
	"slices"
)

const (
	// cacheBudget bounds the bytes kept for data and results that are out of sight.
	cacheBudget = 384 << 20
	// mostResults bounds the results kept for one sample, since each may hold a solve that the engine has dropped.
	mostResults = 40
)

// cache holds samples with their results, the most recently shown last.
type cache struct {
	samples []*Sample
	budget  int64
}

func (c *cache) find(key sourceKey) *Sample {
	if i := slices.IndexFunc(c.samples, func(s *Sample) bool { return s.key == key }); i >= 0 {
		return c.samples[i]
	}
	return nil
}

// use adds a sample, or moves it to the end.
func (c *cache) use(s *Sample) {
	c.samples = append(slices.DeleteFunc(c.samples, func(other *Sample) bool { return other.key == s.key }), s)
}

func (s *Sample) bytes() int64 {
	bytes := s.Engine.Bytes()
	for _, r := range s.results {
		bytes += r.bytes()
	}
	return bytes
}

// trim drops the oldest samples that are not needed until the rest fit the
// budget, and then, if need be, the results that no view asks for.
func (c *cache) trim(needed []sourceKey, shown []recipe) {
	var total int64
	for _, s := range c.samples {
		total += s.bytes()
	}
	c.samples = slices.DeleteFunc(c.samples, func(s *Sample) bool {
		drop := total > c.budget && !slices.Contains(needed, s.key)
		if drop {
			total -= s.bytes()
		}
		return drop
	})
	for _, s := range c.samples {
		if total > c.budget || len(s.results) > mostResults {
			maps.DeleteFunc(s.results, func(r recipe, _ *Result) bool { return !slices.Contains(shown, r) })
		}
	}
}

// forget drops what was read from a file, which may have changed since.
func (w *Workspace) forget(path string) {
	w.checkpoint()
	w.cache.samples = slices.DeleteFunc(w.cache.samples, func(s *Sample) bool { return s.key.path == path })
	maps.DeleteFunc(w.history, func(key resultKey, _ score) bool { return key.source.path == path })
}
