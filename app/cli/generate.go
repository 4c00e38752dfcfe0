package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unroll-app/unroll/compute/dataset"
)

func (p *program) generateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate (--dataset NAME | FILE)",
		Short: "Write a built-in data set, or any data prepared or at a level, as CSV",
		Long: `Write a built-in data set as CSV: the features x1…xD, the true coordinates
true1…trued, and the class. Unroll reads the last two back as ground truth.
With steps such as --pca, write the features that they make. With --vary, write
any data as it is at that level.

` + catalogHelp(),
		Example: `  unroll generate --dataset noise --level 0.5 -o roll.csv
  unroll generate --dataset density --n 100000 --seed 7 -o large.csv
  unroll generate table.csv --vary noise --level 0.5 -o noisy.csv`,
		Args: atMostOneFile,
	}
	in := anyInput(cmd)
	out := cmd.Flags().StringP("output", "o", "", "write the CSV to `FILE` instead of standard output")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if in.Source.Spec.Name == "" && len(args) == 0 {
			return errors.New("choose a data set, as in --dataset noise; 'unroll generate --help' lists them")
		}
		if err := in.resolve(args); err != nil {
			return err
		}
		if info, _ := in.Vary.Variant.Info(); in.Vary.Variant != "" && !info.ChangesData() {
			return fmt.Errorf("--vary %s changes a method and not the data: give it to 'unroll embed'", in.Vary.Variant)
		} else if in.Vary.Variant == "" && cmd.Flags().Changed("metric") {
			return errors.New("--metric changes no data without --vary: give it to 'unroll embed'")
		}
		if err := cmp.Or(checkOutputs(in.files(), *out), checkCSVNames(*out)); err != nil {
			return err
		}
		ctx, runner := cmd.Context(), newRunner(nil)
		d, err := in.read(ctx, runner, p.console)
		if err != nil {
			return err
		}
		standardize := in.Preparation.Standardize
		prepared := in.Preparation.HasSteps() || standardize != nil && *standardize
		if in.Vary.Variant == "" && !prepared {
			return p.write(ctx, *out, d.WriteCSV)
		}
		sample, err := in.load(ctx, runner, p.console)
		if err != nil {
			return err
		}
		if prepared {
			return p.write(ctx, *out, sample.WritePrepared)
		}
		return p.write(ctx, *out, sample.WriteCSV)
	}
	return cmd
}

func catalogHelp() string {
	var b strings.Builder
	b.WriteString("Data sets:")
	for _, info := range dataset.Catalog() {
		fmt.Fprintf(&b, "\n  %-17s %s", info.Name, info.Summary)
		if n := len(info.Levels); n > 0 {
			fmt.Fprintf(&b, "\n  %-17s Level: %s, usually %g to %g (default %g).", "", info.LevelName, info.Levels[0], info.Levels[n-1], info.DefaultLevel)
		}
	}
	return b.String()
}
