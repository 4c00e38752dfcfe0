package workspace

import (
	"errors"

	"github.com/unroll-app/unroll/app/flags"
	"github.com/unroll-app/unroll/compute"
)

// Offer is a remedy that one click applies, as a step that can be undone.
type Offer struct {
	Label string
	Do    func()
}

// RemediesOf returns an error's remedies, if it has any.
func RemediesOf(err error) []compute.Remedy {
	if e, ok := errors.AsType[*compute.Error](err); ok {
		return e.Remedies
	}
	return nil
}

// Offers returns those of some remedies that have a value. A method's parameter goes to m or, if that is empty, to all methods.
func (w *Workspace) Offers(m compute.Method, remedies ...compute.Remedy) []Offer {
	return w.offers(w.History.Setup(), m, remedies)
}

// offers applies the remedies to a Setup, which may be one whose file could not be opened.
func (w *Workspace) offers(to Setup, m compute.Method, remedies []compute.Remedy) (offers []Offer) {
	for _, r := range remedies {
		next := to.Clone()
		if r.Param == "prepare" {
			next.UsePreset("")
		}
		if r.Param == "method" || !flags.Apply(&next.Pipeline, r) {
			continue
		}
		if Takes(m, r.Param) || next.Options != (compute.Options{}) {
			SetParameter(&next, m, r.Param, next.Options.Get(r.Param))
			next.Options = compute.Options{}
		}
		offers = append(offers, Offer{r.Label, func() { w.accept(next) }})
	}
	return offers
}

func (w *Workspace) accept(next Setup) {
	w.Notices.Message = Message{}
	if next.Source.Path == w.History.setup.Source.Path {
		w.History.settle(&next)
		w.History.Change(func(s *Setup) { *s = next })
		return
	}
	w.Document.Confirm(func() {
		w.forget(next.Source.Path)
		w.History.Change(func(s *Setup) { *s = next })
		w.Document.begin("")
	})
}
