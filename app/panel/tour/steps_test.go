package tour

import (
	"slices"
	"testing"

	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
)

// targetErrors returns each method's error in the angle that the points are coloured by, at a step.
func targetErrors(t *testing.T, s step) map[compute.Method]float64 {
	setup, errors := s.state().Setup, map[compute.Method]float64{}
	launch := workspace.Launch{Pipeline: setup.Pipeline}
	for _, o := range setup.Methods {
		launch.Methods = append(launch.Methods, o.Method)
	}
	ws, err := workspace.New(launch, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer ws.Close()
	if err := ws.Await(t.Context(), func() bool {
		return !slices.ContainsFunc(ws.Grid.Views, func(v *workspace.View) bool { return v.Result == nil || v.Result.Scores == nil })
	}); err != nil {
		t.Fatal(err)
	}
	for _, v := range ws.Grid.Views {
		errors[v.Options.Method] = v.Result.Scores.QReg
	}
	return errors
}

func TestTheTextsAreTrueOfThePictures(t *testing.T) {
	// The angle's own standard deviation is 2.7 on the roll, and 1.8 on its single turn.
	const inOrder, mixed, mixedOnOneTurn = 1.2, 2, 1.4
	four := []compute.Method{compute.Isomap, compute.LLE, compute.Laplacian, compute.Diffusion}
	ordered := map[string][]compute.Method{"A sheet, rolled up": four, "Noise": {compute.Diffusion}, "A hole": four}
	for _, s := range steps {
		errors := targetErrors(t, s)
		for method, got := range errors {
			holds := got > mixed
			if slices.Contains(ordered[s.title], method) {
				holds = got < inOrder
			} else if s.dataset == "dimension" {
				holds = got > mixedOnOneTurn && got >= errors[compute.PCA]
			}
			if !holds {
				t.Errorf("%s: the target error of %s is %.2f, which belies the text", s.title, method, got)
			}
		}
	}
}
