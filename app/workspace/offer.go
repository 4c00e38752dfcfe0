package workspace

import (
	"errors"
	"slices"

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
		if next := to.Clone(); remedy(&next, m, r) {
			offers = append(offers, Offer{r.Label, func() { w.accept(next) }})
		}
	}
	return offers
}

// remedy changes a Setup as r suggests, and reports whether it suggests anything that a Setup holds.
func remedy(s *Setup, m compute.Method, r compute.Remedy) bool {
	isParameter := slices.ContainsFunc(compute.Parameters(), func(p compute.Parameter) bool { return p.Name == r.Param })
	switch {
	case r.Open || r.Param == "method":
		return false
	case r.Param == "k" && s.Vary.Variant == compute.VaryK:
		s.Pipeline = s.At(r.Value)
		return true
	case isParameter:
		SetParameter(s, m, r.Param, r.Value)
		return true
	case r.Param == "prepare":
		s.UsePreset("")
	}
	return flags.Apply(&s.Pipeline, r)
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
