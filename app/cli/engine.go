package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// parsed is the value of a flag that one of the engine's Parse functions reads.
type parsed[T any] struct {
	value T
	text  string
	parse func(string) (T, error)
}

func (p *parsed[T]) Type() string   { return "NAME" }
func (p *parsed[T]) String() string { return p.text }

func (p *parsed[T]) Set(text string) (err error) {
	p.text = text
	p.value, err = p.parse(text)
	return err
}

// choiceFlag adds a flag whose default is its first choice, which must parse as T's zero value.
func choiceFlag[T any](cmd *cobra.Command, name, help string, parse func(string) (T, error), choices ...string) *T {
	p := &parsed[T]{text: choices[0], parse: parse}
	cmd.Flags().Var(p, name, help+": "+strings.Join(choices, ", "))
	complete(cmd, name, choices...)
	return &p.value
}

func backendFlag(cmd *cobra.Command) *compute.Policy {
	return choiceFlag(cmd, "backend", "where distances and kernels are computed", compute.ParsePolicy, "auto", "cpu", "gpu")
}

func metricFlag(cmd *cobra.Command) *compute.Metric {
	return choiceFlag(cmd, "metric", "the distance between rows", compute.ParseMetric, "euclidean", "manhattan", "cosine")
}

// processor opens a GPU that was demanded at once, so that its absence is not mistaken for a fault in the work.
func (p *program) processor(policy compute.Policy) (*compute.Processor, error) {
	if policy != compute.GPU {
		return compute.NewProcessor(policy, p.openGPU), nil
	}
	device, err := p.openGPU()
	if err != nil {
		return nil, fmt.Errorf("the GPU back end cannot start: %w; use --backend cpu", err)
	}
	return compute.NewProcessor(policy, func() (compute.Device, error) { return device, nil }), nil
}

func (p *program) openGPU() (compute.Device, error) {
	if p.OpenGPU == nil {
		return nil, errors.New("this build of unroll was made without cgo, and so without GPU support")
	}
	return p.OpenGPU()
}

// prepare hands a data set to the engine.
func prepare(ctx context.Context, d *dataset.Dataset, metric compute.Metric, processor *compute.Processor) (*compute.Data, error) {
	if d.Distances {
		if metric != compute.Euclidean {
			return nil, errors.New("--metric does not apply to --distances: leave one of them out")
		}
		metric = compute.Precomputed
	}
	return compute.Prepare(ctx, d.X, compute.Config{Metric: metric, Processor: processor, Features: d.Features})
}

// settings is what to embed and how, for the commands that do.
type settings struct {
	*input
	options *compute.Options
	metric  *compute.Metric
	policy  *compute.Policy
}

// settingsFlags adds --method, a flag for each row of the engine's parameter table, and those of the input.
func settingsFlags(cmd *cobra.Command, method compute.Method, help string) *settings {
	o := &compute.Options{}
	names := methodChoices()
	cmd.Flags().StringVar((*string)(&o.Method), "method", string(method), help+": "+strings.Join(names, ", "))
	complete(cmd, "method", names...)
	for _, p := range compute.Parameters() {
		flag := cmd.Flags().VarPF(parameterValue{p, o}, p.Name, "", p.Help)
		if p.Switch {
			flag.NoOptDefVal = "true"
		}
	}
	return &settings{options: o, metric: metricFlag(cmd), policy: backendFlag(cmd), input: anyInput(cmd)}
}

func methodChoices() (names []string) {
	for _, m := range compute.Methods() {
		names = append(names, string(m.Method))
	}
	return names
}

func (s *settings) resolve(args []string) error {
	if err := s.options.Validate(); err != nil {
		return err
	}
	return s.input.resolve(args)
}

// parameterValue is a flag that sets one parameter of some options.
type parameterValue struct {
	compute.Parameter
	options *compute.Options
}

func (v parameterValue) Type() string {
	switch {
	case v.Switch:
		return "bool"
	case v.Integer:
		return "N"
	}
	return "X"
}

func (v parameterValue) String() string {
	return strconv.FormatFloat(v.options.Get(v.Name), 'g', -1, 64)
}

func (v parameterValue) Set(text string) error {
	value, err := v.parse(text)
	if err == nil {
		*v.options = v.options.With(v.Name, value)
	}
	return err
}

// parse checks the range here because the engine would take a typed 0 to mean "choose".
func (v parameterValue) parse(text string) (float64, error) {
	if v.Switch {
		on, err := strconv.ParseBool(text)
		if on {
			return 1, nil
		}
		return 0, err
	}
	value, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil:
		return 0, errors.New("give a number")
	case v.Integer && value != math.Trunc(value):
		return 0, errors.New("give a whole number")
	}
	return value, v.Check(value)
}
