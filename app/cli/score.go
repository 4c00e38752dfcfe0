package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

func (p *program) scoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "score (FILE | --dataset NAME) --embedding FILE",
		Short: "Score any tool's embedding, as JSON",
		Long: `Score an embedding, which has one row for each row of the data.

  q_clas            error rate of the nearest-neighbour classifier; needs classes; lower is better
  q_reg             error of predicting the target linearly; needs a target; lower is better
  neighbors_kept    share of each row's 12 nearest that stay among its 12 nearest
  trustworthiness   1 if no point gained false neighbours
  continuity        1 if no point lost true neighbours`,
		Example: `  unroll score roll.csv --embedding umap.csv
  unroll score table.csv --label species --embedding tsne.npy`,
		Args: atMostOneFile,
	}
	embedding := cmd.Flags().String("embedding", "", "read the coordinates from `FILE`, or take those of that name in an .h5ad file")
	out := cmd.Flags().StringP("output", "o", "", "write the JSON to `FILE` instead of standard output")
	in := anyInput(cmd)
	policy := backendFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		if err := in.resolve(args); err != nil {
			return err
		}
		switch {
		case *embedding == "":
			return errors.New("there is nothing to score: give the coordinates with --embedding FILE")
		case *embedding == standardStream && in.Source.Path == standardStream:
			return errors.New("standard input can supply only one file: give --embedding a name")
		}
		if err := checkOutputs(append(in.files(), *embedding), *out); err != nil {
			return err
		}
		processor, err := p.processor(*policy)
		if err != nil {
			return err
		}
		defer processor.Close()
		runner := newRunner(processor)
		d, err := in.read(ctx, runner, p.console)
		if err != nil {
			return err
		}
		coords := d.Stored(*embedding)
		if _, absent := os.Stat(*embedding); coords == nil || absent == nil {
			if coords, err = p.readEmbedding(ctx, d, *embedding, in.Source.Read.PairByName); err != nil {
				return err
			}
		}
		sample, err := in.load(ctx, runner, p.console)
		if err != nil {
			return err
		}
		scores, err := score(ctx, sample, coords)
		if err != nil {
			return err
		}
		return p.writeJSON(ctx, *out, scores)
	}
	return cmd
}

// readEmbedding reads coordinates in the order of d's rows.
func (p *program) readEmbedding(ctx context.Context, d *dataset.Dataset, path string, byName *bool) (*mat.Dense, error) {
	embedded, err := dataset.ReadEmbedding(ctx, path)
	if err != nil {
		return nil, err
	}
	if embedded, err = d.Pair(embedded, byName); err != nil {
		return nil, err
	}
	for _, note := range spellNotes(embedded.Notes) {
		p.console.note("%s", note)
	}
	if rows := embedded.Len(); rows != d.Len() {
		return nil, fmt.Errorf("%s has %d rows, but %s has %d: an embedding needs one row for each row of the data, in order", path, rows, d.Name, d.Len())
	}
	p.console.note("Scoring the columns %s of %s.", strings.Join(embedded.Features, ", "), embedded.Name)
	return embedded.X, nil
}

// scoresReport leaves out the scores that the data does not allow.
type scoresReport struct {
	QClas           *float64 `json:"q_clas,omitempty"`
	QReg            *float64 `json:"q_reg,omitempty"`
	Kept            *float64 `json:"neighbors_kept,omitempty"`
	Shuffled        *float64 `json:"shuffled_neighbors_kept,omitempty"`
	Stability       *float64 `json:"stability,omitempty"`
	Agreement       *float64 `json:"agreement,omitempty"`
	Trustworthiness *float64 `json:"trustworthiness,omitempty"`
	Continuity      *float64 `json:"continuity,omitempty"`
	// Sampled is the number of rows behind the scores of neighbourhoods, if that is not all.
	Sampled int `json:"sampled_rows,omitempty"`
}

func score(ctx context.Context, sample *compute.Sample, coords *mat.Dense) (scoresReport, error) {
	s, err := sample.Engine.Score(ctx, coords, sample.Truth())
	if err != nil {
		return scoresReport{}, err
	}
	return scoresReport{
		QClas: finite(s.QClas), QReg: finite(s.QReg), Kept: finite(s.NeighborsKept),
		Trustworthiness: finite(s.Trustworthiness), Continuity: finite(s.Continuity), Sampled: s.Sampled,
	}, nil
}

// finite returns nil for a number that JSON cannot hold.
func finite(v float64) *float64 {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return nil
	}
	return &v
}
