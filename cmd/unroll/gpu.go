//go:build cgo

package main

import (
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/gpu"
)

func init() {
	platform.ListGPUs = gpu.Devices
	platform.OpenGPU = func() (compute.Device, error) {
		backend, err := gpu.Open()
		if err != nil {
			return nil, err // A nil pointer would make a Device that is not nil.
		}
		return backend, nil
	}
}
