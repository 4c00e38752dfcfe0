package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"

	"github.com/spf13/cobra"

	"github.com/unroll-app/unroll/app/flags"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
)

var errNoWindow = errors.New("this build of unroll has no window: use embed, score or study, or install the full build")

func (p *program) windowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "unroll [FILE | --dataset NAME]",
		Short: "See where spectral manifold learning works, and where it breaks",
		Long: `Unroll shows where spectral manifold learning works, and where it breaks.
With no command it opens the window, on a swiss roll or on your data.`,
		Example: `  unroll
  unroll table.csv
  unroll --dataset noise --level 0.5
  unroll embed table.csv -o embedding.csv`,
		Args:                       fileOrCommand,
		SuggestionsMinimumDistance: 2,
	}
	view := viewFlags(cmd)

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		launch, err := view.launch(args)
		if err != nil {
			return err
		}
		if p.Window == nil {
			return errNoWindow
		}
		policy := *view.policy
		if policy == compute.Auto {
			policy = compute.PreferGPU
		}
		if launch.Processor, err = p.processor(policy); err != nil {
			return err
		}
		return p.Window(launch)
	}
	return cmd
}

// fileOrCommand tells a misspelt command from a missing file.
func fileOrCommand(cmd *cobra.Command, args []string) error {
	if len(args) > 0 && args[0] != standardStream {
		if _, err := os.Stat(args[0]); errors.Is(err, fs.ErrNotExist) {
			if similar := cmd.SuggestionsFor(args[0]); len(similar) > 0 {
				return fmt.Errorf("there is no command or file %q: did you mean 'unroll %s'?", args[0], similar[0])
			}
			return fmt.Errorf("there is no command or file %q: check the name, or see 'unroll --help'", args[0])
		}
	}
	return atMostOneFile(cmd, args)
}

// view is the flags that the window and its screenshot share.
type view struct {
	*input
	policy         *compute.Policy
	methods        []string
	example, color string
	study          string
	theme          *string
}

func viewFlags(cmd *cobra.Command) *view {
	v := &view{input: wholePipeline(cmd, ""), policy: backendFlag(cmd)}
	cmd.Flags().StringSliceVar(&v.methods, "methods", nil, "show the methods `A,B` instead of the usual six")
	cmd.Flags().StringVar(&v.example, "example", "", "open the ready-made view `NAME`; 'unroll screenshot --help' lists them")
	cmd.Flags().StringVar(&v.study, "study", "", "open the Study tab on the study in the folder `DIR`")
	cmd.Flags().StringVar(&v.color, "color", "", "colour points by `COLUMN`")
	v.theme = choiceFlag(cmd, "theme", "the window's colours", parseTheme, "auto", "light", "dark")
	var examples []string
	for _, e := range workspace.Examples() {
		examples = append(examples, cobra.CompletionWithDesc(e.Name, e.Title))
	}
	complete(cmd, "example", examples...)
	complete(cmd, "methods", flags.Methods()...)
	return v
}

func parseTheme(name string) (string, error) {
	switch name {
	case "auto":
		return "", nil
	case "light", "dark":
		return name, nil
	}
	return "", errors.New("choose auto, light or dark")
}

func (v *view) launch(args []string) (workspace.Launch, error) {
	hasData := len(args) > 0 || v.Source.Spec.Name != ""
	choosesData := v.given(flags.BuiltIn) != "" || v.given(flags.Level) != "" || v.given(flags.File) != "" || !reflect.ValueOf(v.Preparation).IsZero()
	err := v.Options.Validate()
	switch {
	case (hasData || choosesData) && v.example != "":
		err = errors.New("an example brings its own data: give --example or flags that choose data, not both")
	case v.Options.Method != "" && len(v.methods) > 0:
		err = errors.New("give --method or --methods, not both")
	case hasData:
		err = v.resolve(args)
	case choosesData:
		v.Source.Spec.Name = compute.DefaultDataset
		err = v.resolve(args)
	}
	if err != nil {
		return workspace.Launch{}, err
	}
	launch := workspace.Launch{Pipeline: v.Normal(), Example: v.example, Study: v.study, Color: v.color, Theme: *v.theme}
	for _, name := range v.methods {
		method := compute.Method(name)
		if err := (compute.Options{Method: method}).Validate(); err != nil {
			return launch, err
		}
		launch.Methods = append(launch.Methods, method)
	}
	return launch, nil
}
