package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unroll-app/unroll/compute"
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
		return nil, errNoOpenGL
	}
	return p.OpenGPU()
}
