package main

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute"
)

// fitFindings prints, for the fitted shapes and tables, the curves from which three kinds of constant were read:
// the adaptive kernel's width, the k that a method falls back on, and the levels at which a picture is judged.
func fitFindings(ctx context.Context, s settings) error {
	s.fitted = true
	groups, err := subjectGroups(ctx, s)
	if err != nil {
		return err
	}
	subjects := slices.Concat(groups[0].subjects, groups[1].subjects)
	if err := sweep(ctx, subjects, compute.Diffusion, "width", []float64{0.25, 0.5, 1, 2, 4}); err != nil {
		return err
	}
	if err := sweep(ctx, subjects, compute.LLE, "k", []float64{4, 5, 6, 8, 12, 20, 30, 45, 60}); err != nil {
		return err
	}
	var pictures []*picture
	for _, subject := range subjects {
		drawn, err := draw(ctx, subject, spectralMethods)
		if err != nil {
			return err
		}
		pictures = append(pictures, drawn...)
	}
	printHeader("Trustworthiness", "Bad pictures that reach it", "Good pictures that miss it")
	for _, level := range []float64{0.85, 0.9, 0.93, 0.95, 0.96, 0.97, 0.98, 0.99} {
		var passed, failed share
		for _, p := range pictures {
			if p.bad {
				passed.count(p.Trustworthiness >= level)
			} else if p.good {
				failed.count(p.Trustworthiness < level)
			}
		}
		printRow(fmt.Sprint(level), passed.String(), failed.String())
	}
	return nil
}

// sweep prints the mean trustworthiness at each value of a parameter, and how often that value is the best.
func sweep(ctx context.Context, subjects []subject, m compute.Method, name string, values []float64) error {
	scores, wins := make([][]float64, len(values)), make([]int, len(values))
	for _, s := range subjects {
		data, err := compute.Prepare(ctx, s.x, compute.Config{})
		if err != nil {
			return err
		}
		best, record := 0, 0.0
		for i, value := range values {
			p, err := scored(ctx, data, compute.Options{Method: m, Detach: true}.With(name, value))
			if err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
			if scores[i] = append(scores[i], p.Trustworthiness); p.Trustworthiness > record {
				best, record = i, p.Trustworthiness
			}
		}
		wins[best]++
	}
	printHeader(fmt.Sprint(m, ": ", name), "Mean trustworthiness", "Best on")
	for i, value := range values {
		printRow(fmt.Sprint(value), fmt.Sprintf("%.3f", stat.Mean(scores[i], nil)), fmt.Sprint(wins[i]))
	}
	return nil
}
