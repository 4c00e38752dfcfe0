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
		Use:   "generate --dataset NAME",
		Short: "Write a built-in data set as CSV",
		Long: `Write a built-in data set as CSV: the features x1…xD, the true coordinates
true1…trued, and the class. Unroll reads the last two back as ground truth.

` + catalogHelp(),
		Example: `  unroll generate --dataset noise --level 0.5 -o roll.csv
  unroll generate --dataset density --n 100000 --seed 7 -o large.csv`,
		Args: noArguments,
	}
	in := builtInInput(cmd)
	out := cmd.Flags().StringP("output", "o", "", "write the CSV to `FILE` instead of standard output")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if in.Source.Spec.Name == "" {
			return errors.New("choose a data set, as in --dataset noise; 'unroll generate --help' lists them")
		}
		if err := in.resolve(nil); err != nil {
			return err
		}
		if err := cmp.Or(checkOutputs(nil, *out), checkCSVNames(*out)); err != nil {
			return err
		}
		d, err := in.read(cmd.Context(), p.console)
		if err != nil {
			return err
		}
		return p.write(cmd.Context(), *out, d.WriteCSV)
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
