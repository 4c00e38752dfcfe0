package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/unroll-app/unroll/app/flags"
	"github.com/unroll-app/unroll/app/shell"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// flagOf spells a remedy as the flag that applies it, or returns "" if none does.
func flagOf(r compute.Remedy) string {
	isSwitch := flags.IsSwitch(r.Param)
	switch {
	case r.Param == "":
		return ""
	case r.Text != "":
		return fmt.Sprintf("--%s %s", r.Param, shell.Word(r.Text))
	case r.Open || isSwitch && r.Value != 0:
		return "--" + r.Param
	case isSwitch:
		return "--" + r.Param + "=false"
	}
	return fmt.Sprintf("--%s %g", r.Param, r.Value)
}

// withRemedy ends some sentences with one more that gives the remedy, if there is one, and its flag.
func withRemedy(text string, r *compute.Remedy) string {
	if r == nil {
		return text
	}
	text = fmt.Sprintf("%s %s (%s).", text, r.Label, flagOf(*r))
	if r.Tried() {
		text += " " + r.Gain()
	}
	return text
}

// withFlags ends an error's text with the flags that apply its remedies.
func withFlags(err error) string {
	var spelt []string
	if e, ok := errors.AsType[*compute.Error](err); ok {
		for _, r := range e.Remedies {
			if r.Param != "" {
				spelt = append(spelt, flagOf(r))
			}
		}
	}
	if len(spelt) == 0 {
		return err.Error()
	}
	return fmt.Sprintf("%v (%s)", err, strings.Join(spelt, ", "))
}

// spellNotes words what was decided for the user, with the flags that choose otherwise.
func spellNotes(notes []dataset.Note) (spelt []string) {
	for _, n := range notes {
		if n.Remedy != nil {
			other := *n.Remedy
			other.Label = "Or " + strings.ToLower(other.Label[:1]) + other.Label[1:]
			n.Text = withRemedy(n.Text, &other)
		}
		spelt = append(spelt, n.Text)
	}
	return spelt
}
