//go:build cgo && !windows

package device

// await runs a wait on behalf of a context's thread, which here has nothing else to attend to.
func await(wait func()) { wait() }
