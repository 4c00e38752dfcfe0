//go:build cgo

package device

import (
	"slices"
	"strings"

	"github.com/go-gl/gl/all-core/gl"
)

// Info describes a device and its limits.
type Info struct {
	Renderer, Version string
	// Software is set for a rasteriser that runs on the CPU.
	Software bool
	// Compute is set from OpenGL 4.4, which has compute shaders and mapped buffers.
	Compute bool
	// Robust is set if OpenGL reports a reset of the device.
	Robust bool
	// MaxImage is the longest side of a framebuffer, in pixels.
	MaxImage int
	// MaxPoint is the width of the largest point, in pixels.
	MaxPoint float32
	// MaxStorage is the most bytes in one storage buffer. It is zero without Compute.
	MaxStorage int

	extensions []string
}

// FreeMemory returns the bytes left on a device that has memory of its own and
// can tell. It belongs inside Context.Do.
func (i Info) FreeMemory() (bytes int, known bool) {
	const availableKilobytes = 0x9049 // This is GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX.
	if i.Software || !slices.Contains(i.extensions, "GL_NVX_gpu_memory_info") {
		return 0, false
	}
	return integer(availableKilobytes) << 10, true
}

// softwareRenderers are parts of the names that CPU rasterisers go by.
var softwareRenderers = []string{"llvmpipe", "softpipe", "swiftshader", "software", "basic render"}

func queryInfo() Info {
	info := Info{
		Renderer: gl.GoStr(gl.GetString(gl.RENDERER)),
		Version:  gl.GoStr(gl.GetString(gl.VERSION)),
		Compute:  10*integer(gl.MAJOR_VERSION)+integer(gl.MINOR_VERSION) >= 44,
		MaxImage: min(integer(gl.MAX_RENDERBUFFER_SIZE), integer(gl.MAX_TEXTURE_SIZE)),
	}
	var pointSizes [2]float32
	gl.GetFloatv(gl.POINT_SIZE_RANGE, &pointSizes[0])
	info.MaxPoint = pointSizes[1]
	info.Software = slices.ContainsFunc(softwareRenderers, func(name string) bool {
		return strings.Contains(strings.ToLower(info.Renderer), name)
	})
	for i := range uint32(integer(gl.NUM_EXTENSIONS)) {
		info.extensions = append(info.extensions, gl.GoStr(gl.GetStringi(gl.EXTENSIONS, i)))
	}
	if slices.Contains(info.extensions, "GL_ARB_robustness") {
		info.Robust = integer(gl.RESET_NOTIFICATION_STRATEGY) == gl.LOSE_CONTEXT_ON_RESET
	}
	if info.Compute {
		info.MaxStorage = integer(gl.MAX_SHADER_STORAGE_BLOCK_SIZE)
	}
	return info
}

func integer(name uint32) int {
	var value int64
	gl.GetInteger64v(name, &value)
	return int(value)
}
