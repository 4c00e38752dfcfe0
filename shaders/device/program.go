//go:build cgo

package device

import (
	"fmt"
	"path"
	"strings"

	"github.com/go-gl/gl/all-core/gl"

	"github.com/unroll-app/unroll/shaders"
)

var stageKinds = map[string]uint32{".vert": gl.VERTEX_SHADER, ".geom": gl.GEOMETRY_SHADER, ".frag": gl.FRAGMENT_SHADER, ".comp": gl.COMPUTE_SHADER}

// Program is a linked set of shader stages. It lasts as long as its context.
type Program struct {
	id        uint32
	locations map[string]int32
}

// Uniforms gives values by name: each an int, bool, float32, or array of 3 or 4 float32.
type Uniforms map[string]any

// NewProgram compiles and links stages of package shaders, such as "points.vert" and "points.frag".
func NewProgram(defines shaders.Defines, stages ...string) (*Program, error) {
	id := gl.CreateProgram()
	if err := link(id, defines, stages); err != nil {
		gl.DeleteProgram(id)
		return nil, fmt.Errorf("the driver rejected shader %s: %w", strings.Join(stages, " with "), err)
	}
	return &Program{id: id, locations: map[string]int32{}}, nil
}

func link(program uint32, defines shaders.Defines, stages []string) error {
	for _, stage := range stages {
		source, err := shaders.Source(stage, defines)
		if err != nil {
			return err
		}
		shader := gl.CreateShader(stageKinds[path.Ext(stage)])
		text, free := gl.Strs(source + "\x00")
		gl.ShaderSource(shader, 1, text, nil)
		free()
		gl.CompileShader(shader)
		gl.AttachShader(program, shader)
		gl.DeleteShader(shader) // This takes effect when the program goes.
		if err := status(shader, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog); err != nil {
			return err
		}
	}
	gl.LinkProgram(program)
	return status(program, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog)
}

// status returns an object's log as an error, unless the step succeeded.
func status(id, step uint32, get func(uint32, uint32, *int32), getLog func(uint32, int32, *int32, *uint8)) error {
	var ok, length int32
	if get(id, step, &ok); ok == gl.TRUE {
		return nil
	}
	log := make([]byte, 4096)
	getLog(id, int32(len(log)), &length, &log[0])
	return fmt.Errorf("%s", strings.TrimSpace(string(log[:length])))
}

// Use makes the program current and sets uniforms, which keep their values
// until they are set again. A name that the program does not use is skipped.
func (p *Program) Use(uniforms Uniforms) {
	gl.UseProgram(p.id)
	for name, value := range uniforms {
		at, known := p.locations[name]
		if !known {
			at = gl.GetUniformLocation(p.id, gl.Str(name+"\x00"))
			p.locations[name] = at
		}
		setUniform(at, value)
	}
}

func setUniform(at int32, value any) {
	switch v := value.(type) {
	case int:
		gl.Uniform1i(at, int32(v))
	case bool:
		if v {
			gl.Uniform1i(at, gl.TRUE)
		} else {
			gl.Uniform1i(at, gl.FALSE)
		}
	case float32:
		gl.Uniform1f(at, v)
	case [3]float32:
		gl.Uniform3fv(at, 1, &v[0])
	case [4]float32:
		gl.Uniform4fv(at, 1, &v[0])
	default:
		panic(fmt.Sprintf("a uniform cannot be a %T", value))
	}
}

// Dispatch queues a compute program on a row of work groups, with the buffers
// at storage bindings 0, 1 and so on. Later commands see what it writes.
func (p *Program) Dispatch(groups int, uniforms Uniforms, buffers ...*Buffer) {
	p.Use(uniforms)
	for binding, b := range buffers {
		gl.BindBufferBase(gl.SHADER_STORAGE_BUFFER, uint32(binding), b.id)
	}
	gl.DispatchCompute(uint32(groups), 1, 1)
	gl.MemoryBarrier(gl.SHADER_STORAGE_BARRIER_BIT | gl.BUFFER_UPDATE_BARRIER_BIT | gl.CLIENT_MAPPED_BUFFER_BARRIER_BIT)
}

// Finish waits until the device has run all that is queued.
func Finish() { gl.Finish() }
