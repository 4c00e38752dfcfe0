package workspace

import (
	"fmt"
	"strings"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// Example is a ready-made state.
type Example struct {
	Name, Title, Summary string
	// Failure sets the examples of what goes wrong apart from the comparisons.
	Failure bool
	State   State
}

// Examples lists them all.
func Examples() []Example {
	chu := func(name string, look Look) State {
		return State{Look: look, Setup: Setup{
			Source:  Source{Spec: dataset.Spec{Name: name, Seed: defaultSeed}},
			Methods: gridOf([]compute.Method{compute.PCA, compute.KernelPCA, compute.Isomap, compute.LLE}),
			Timed:   true,
		}}
	}
	return []Example{
		{Name: "chu-roll", Title: "Chu: four methods on the swiss roll",
			Summary: "PCA, Kernel PCA, Isomap and LLE on the classic roll, with their times.", State: chu("classic", Look{})},
		{Name: "chu-digits", Title: "Chu: four methods on 1,000 ones",
			Summary: "The same methods on MNIST ones, each drawn as its own image.", State: chu("mnist-ones", Look{NoInput: true})},
	}
}

func example(name string) (State, error) {
	var names []string
	for _, e := range Examples() {
		if e.Name == name {
			return e.State, nil
		}
		names = append(names, e.Name)
	}
	return State{}, fmt.Errorf("there is no example %q: choose one of %s", name, strings.Join(names, ", "))
}
