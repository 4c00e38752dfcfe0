package compute

import "github.com/unroll-app/unroll/compute/internal/advice"

// Error is a failure that the user can do something about; errors.As finds it.
// It has a Kind, a Cause, and Remedies that are alternatives to each other.
type Error = advice.Error

// ErrorKind says what is at fault in an Error.
type ErrorKind = advice.Kind

// An Error has one of these kinds.
const (
	BadData      = advice.BadData
	BadOption    = advice.BadOption
	TooLarge     = advice.TooLarge
	DeviceFailed = advice.DeviceFailed
)

// Remedy is one thing to do about a Finding or an Error. Its Label says so in plain
// words. If it changes a setting, Param names that, and unless the remedy is Open,
// Value or Text is the new value: Options.With(r.Param, r.Value) applies a parameter's.
// A finding's remedy has been Tried: Before and After are the trustworthiness without
// and with it, and Gain says that in a sentence.
type Remedy = advice.Remedy
