//go:build cgo

package gpu

import (
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/shaders/device"
)

// Devices describes the OpenGL devices that can draw, whether or not they can run
// the shaders, and says which of them is used. If none is, the error says why.
//
// The environment variable UNROLL_GPU picks one, by its number in this list from
// 1 or by a part of its name. Without it the first is used.
func Devices() (descriptions []string, used int, err error) {
	if err := memory.CheckDriver(); err != nil {
		return nil, -1, err
	}
	devices, used, err := device.List()
	for _, info := range devices {
		descriptions = append(descriptions, info.Renderer+", OpenGL "+info.Version)
	}
	return descriptions, used, err
}
