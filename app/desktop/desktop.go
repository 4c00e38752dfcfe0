// Package desktop holds what differs between systems when Unroll is started
// from an icon and opens its window. It needs no cgo.
package desktop
