package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// scoreVerdict counts the tables for which the verdict names a picture, as they are and with their columns shuffled.
func scoreVerdict(ctx context.Context, s settings) error {
	const mostRows = 800
	fitted, heldOut, err := readTables(ctx, s.tables)
	if err != nil {
		return err
	}
	tables := slices.Concat(heldOut, fitted)
	if len(tables) == 0 {
		return errors.New("name a folder of tables with -tables")
	}
	fmt.Println("| Table | Columns | As it is | Shuffled |\n|---|---|---|---|")
	var named [2]int
	for i, d := range tables {
		x := pick.Rows(d.X, pick.Sample(d.Len(), min(d.Len(), mostRows)))
		fmt.Printf("| %s | %d |", d.Name, len(d.Features))
		for j, x := range []*mat.Dense{x, shuffleColumns(x, uint64(i))} {
			method, trust, err := soundPicture(ctx, x)
			if err != nil {
				return fmt.Errorf("%s: %w", d.Name, err)
			}
			if method == "" {
				fmt.Print(" none |")
				continue
			}
			named[j]++
			fmt.Printf(" %s: %.2f against %.2f |", method, trust.Kept, trust.Shuffled)
		}
		fmt.Println()
	}
	fmt.Printf("| A picture is named, of %d | | %d | %d |\n", len(tables), named[0], named[1])
	return nil
}

// soundPicture returns a method that the window's verdict would accept, if there is one. It tries UMAP, which is slow, last.
func soundPicture(ctx context.Context, x *mat.Dense) (compute.Method, compute.Trust, error) {
	d, err := compute.Prepare(ctx, x, compute.Config{})
	if err != nil {
		return "", compute.Trust{}, err
	}
	spectral := []compute.Method{compute.Isomap, compute.LLE, compute.Laplacian, compute.Diffusion, compute.KernelPCA, compute.PCA}
	for _, methods := range [][]compute.Method{spectral, {compute.UMAP}} {
		var embeddings []*compute.Embedding
		for _, m := range methods {
			if e, err := d.Embed(ctx, compute.Options{Method: m}); err == nil { // The window too leaves out a method that refuses.
				embeddings = append(embeddings, e)
			}
		}
		trusts, err := d.Trust(ctx, embeddings...)
		if err != nil {
			return "", compute.Trust{}, err
		}
		if best, _ := compute.Verdict(make([]string, len(trusts)), trusts); best >= 0 {
			return embeddings[best].Options.Method, trusts[best], nil
		}
	}
	return "", compute.Trust{}, nil
}
