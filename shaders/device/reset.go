//go:build cgo && !darwin

package device

import "github.com/go-gl/gl/all-core/gl"

// wasReset reports whether the device of the current context has been reset.
func wasReset(info Info) bool { return info.Robust && gl.GetGraphicsResetStatusARB() != gl.NO_ERROR }
