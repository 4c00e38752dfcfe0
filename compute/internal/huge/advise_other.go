//go:build !linux

package huge

func advise([]byte) {}

func mapPages(int) (pages []byte, release func()) { return nil, nil }
