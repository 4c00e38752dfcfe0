package workspace

import (
	"cmp"
	"context"
	"slices"

	"github.com/unroll-app/unroll/compute"
)

// This file has the planner's least urgent work, which any other cancels.

// fillers is how many points of the curves are computed at once.
func fillers(s *Sample) int {
	if s.large() {
		return 1
	}
	return 2
}

// curves lists the points that the curves of the quick or the slow methods lack, if they are to be filled in.
// A task needs nothing from the cache and leaves its score even if it fails, so the filling ends whatever the budget.
func (p *planner) curves(current *Sample, slow bool) (tasks []task) {
	if !p.levels.sweeping && (current.large() || current.Data.Len() > p.idleRows) {
		return nil
	}
	for _, level := range p.levels.All() {
		for _, r := range p.recipes(current) {
			if r.origin != fromInput && r.slow() == slow && p.scores.lacks(level, r) {
				tasks = append(tasks, p.point(level, r))
			}
		}
	}
	return tasks
}

// point returns the task that scores a recipe at a level.
func (p *planner) point(level float64, r recipe) task {
	key := p.loader.key(p.history.keyAt(level))
	pipeline := p.history.setup.At(level)
	color := p.look.Color
	return task{taskKey{stage: filling, sample: key.data, recipe: r}, func(ctx context.Context) (func(), error) {
		var result *Result
		var kept float64
		s, err := p.loader.load(ctx, key, pipeline, color)
		if err == nil {
			result, err = s.fetch(ctx, r, nil)
		}
		if err == nil && s.large() && !s.HasTruth() {
			kept, err = s.Engine.NeighborsKept(ctx, result.Coords)
		}
		return func() {
			score := result.Score()
			if score.failed = err != nil; score.partial && !score.failed {
				score.NeighborsKept = kept
			}
			score.partial = false
			p.scores.put(scoreKey{key.data, r}, score)
		}, ctx.Err()
	}}
}

// judgements lists the work that the verdict lacks of the quick or the slow methods.
// The quick ones are judged together, so that they share their neighbour searches. Any whose
// picture took long is slow here. Those are judged one at a time, the least slow first.
func (p *planner) judgements(s *Sample, slow bool) []task {
	if !p.verdict.wanted(s) {
		return nil
	}
	var (
		recipes    []recipe
		results    []*Result
		embeddings []*compute.Embedding
	)
	for _, v := range p.grid.Views {
		r := s.result(v.recipe)
		if r.awaitsJudgement() && slow == (v.recipe.slow() || r.Embedding.Elapsed > patience) {
			recipes = append(recipes, v.recipe)
			results = append(results, r)
			embeddings = append(embeddings, r.Embedding)
		}
	}
	if len(results) == 0 {
		return nil
	}
	if slow {
		at := slices.Index(embeddings, slices.MinFunc(embeddings, func(a, b *compute.Embedding) int { return cmp.Compare(a.Elapsed, b.Elapsed) }))
		recipes, results, embeddings = recipes[at:at+1], results[at:at+1], embeddings[at:at+1]
	}
	return []task{{s.taskKey(judging, recipes[0]), func(ctx context.Context) (func(), error) {
		trusts, err := Guard(func() ([]compute.Trust, error) { return s.Engine.SampledTrust(ctx, judgedRows, embeddings...) })
		return func() {
			for i, r := range results {
				if r.judgement = (judgement{Unjudged: err}); err == nil {
					r.judgement = newJudgement(trusts[i], r)
				}
				p.scores.record(recipes[i], r)
			}
		}, ctx.Err()
	}}}
}
