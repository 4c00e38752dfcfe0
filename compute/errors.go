package compute

import "github.com/unroll-app/unroll/compute/internal/advice"

// Error is a failure that the user can do something about; errors.As finds it.
// It has a Kind, a Cause, and Remedies that are alternatives to each other.
type Error = advice.Error

// The kinds of Error.
const (
	BadData      = advice.BadData
	BadOption    = advice.BadOption
	TooLarge     = advice.TooLarge
	DeviceFailed = advice.DeviceFailed
)

// Remedy is one thing to do about a Finding or an Error. Its Label says so in plain
// words. If it changes a setting, Param names that, and unless the remedy is Open,
// Value or Text is the new value: Options.With(r.Param, r.Value) applies a parameter's.
type Remedy = advice.Remedy
