// Package advice lets the engine say what to change without knowing how its user
// changes it. The command line turns a Remedy into a flag, and the window into a button.
package advice

import (
	"fmt"
	"strings"
)

// Remedy is one thing that a user can do about a finding, an error or a note.
type Remedy struct {
	// Label says what to do, as a short command that can be a button's caption.
	Label string
	// Param names the setting to change: a method's parameter, or an option of
	// reading such as "standardize". It is empty if no single setting does it.
	Param string
	// Value is the setting's new value, with 1 and 0 for a switch that goes on and off.
	Value float64
	// Text is the new value of a setting that takes a name.
	Text string
	// Open means that no value is suggested, so the user must choose one.
	Open bool
	// Before and After are the picture's trustworthiness without and with a finding's remedy,
	// which was tried, on a sample if the data is large. Both are 0 for any other remedy.
	Before, After float64
}

// Tried says whether the remedy has a Before and an After.
func (r Remedy) Tried() bool { return r.After != 0 }

// Gain says in a sentence what a tried remedy does to trustworthiness.
func (r Remedy) Gain() string {
	before, after := fmt.Sprintf("%.2f", r.Before), fmt.Sprintf("%.2f", r.After)
	if before == after || r.After < r.Before {
		return "In a trial it helped, and kept trustworthiness at about " + after + "."
	}
	return "In a trial it took trustworthiness from " + before + " to " + after + "."
}

// Set returns a remedy that gives a setting a value.
func Set(label, param string, value float64) Remedy {
	return Remedy{Label: label, Param: param, Value: value}
}

// Choose returns a remedy that leaves the setting's new value to the user.
func Choose(label, param string) Remedy { return Remedy{Label: label, Param: param, Open: true} }

// These remedies answer errors at many stages.
var (
	FewerRows      = Remedy{Label: "Use fewer rows"}
	FewerColumns   = Remedy{Label: "Use fewer columns"}
	FewerDims      = Choose("Use fewer dimensions", "dims")
	SmallerK       = Choose("Use a smaller k", "k")
	SmallerRadius  = Choose("Use a smaller radius", "radius")
	SmallerSigma2  = Choose("Use a smaller σ²", "sigma2")
	FewerLandmarks = Choose("Use fewer landmarks", "landmarks")
	UseLandmarks   = Choose("Approximate with landmarks", "landmarks")
	UseCPU         = Remedy{Label: "Use the CPU", Param: "backend", Text: "cpu"}
)

// Note tells of a choice that was made for the user.
type Note struct {
	Text string
	// Remedy, unless nil, is how to choose otherwise.
	Remedy *Remedy
}

func (n Note) String() string { return n.Text }

// Count words a number of things, as in "1 row" or "2 rows".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Kind says what is at fault in an Error.
type Kind string

const (
	BadData      Kind = "data"
	BadOption    Kind = "option"
	TooLarge     Kind = "too-large"
	DeviceFailed Kind = "device"
)

// Error is a failure that the user can do something about.
type Error struct {
	Kind  Kind
	Cause error
	// Remedies are alternatives, the likeliest first.
	Remedies []Remedy
}

// Errorf returns an error of this kind, with a cause as fmt.Errorf formats it.
func (k Kind) Errorf(format string, args ...any) *Error {
	return &Error{Kind: k, Cause: fmt.Errorf(format, args...)}
}

// Try returns the error with its remedies.
func (e *Error) Try(remedies ...Remedy) error {
	return &Error{Kind: e.Kind, Cause: e.Cause, Remedies: remedies}
}

// Error gives the cause, and then the remedies in plain words.
func (e *Error) Error() string {
	text, joint := e.Cause.Error(), "; "
	for _, r := range e.Remedies {
		text += joint + strings.ToLower(r.Label[:1]) + r.Label[1:]
		joint = ", or "
	}
	return text
}

func (e *Error) Unwrap() error { return e.Cause }

// Notef returns a note with a text as fmt.Sprintf formats it.
func Notef(format string, args ...any) Note { return Note{Text: fmt.Sprintf(format, args...)} }

// Or returns the note with a way to choose otherwise.
func (n Note) Or(r Remedy) Note { return Note{Text: n.Text, Remedy: &r} }
