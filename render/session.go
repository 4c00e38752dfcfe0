//go:build cgo

package render

import (
	"image"
	"sync"

	"github.com/go-gl/gl/all-core/gl"

	"github.com/unroll-app/unroll/render/scene"
	"github.com/unroll-app/unroll/shaders"
	"github.com/unroll-app/unroll/shaders/device"
)

const (
	// guard is the border, in pixels, by which the viewport exceeds the picture:
	// OpenGL drops a whole point as soon as its centre leaves the viewport.
	guard = 128
	// tileSide bounds the framebuffer. Larger pictures are drawn in tiles.
	tileSide = 4096
)

// session is a context and all that lives in it.
type session struct {
	context  *device.Context
	software bool
	tileSide int
	// maxPoint is the width in pixels above which points are drawn as squares of two triangles.
	maxPoint float32

	// Only the context's thread touches these.
	programs map[programKind]*device.Program
	objects  cache
	// The streams hold what serves one draw call only.
	indexStream, vertexStream *device.Buffer
	idlePixels                []*device.Buffer
}

func openSession() (*session, error) {
	context, err := device.Open()
	if err != nil {
		return nil, err
	}
	info := context.Info()
	s := &session{
		context:  context,
		software: info.Software,
		tileSide: min(tileSide, info.MaxImage-2*guard),
		maxPoint: info.MaxPoint,
		programs: map[programKind]*device.Program{},
	}
	if err := context.Do(s.setUp); err != nil {
		context.Close()
		return nil, err
	}
	return s, nil
}

func (s *session) setUp() (err error) {
	var vertexArray uint32
	gl.GenVertexArrays(1, &vertexArray)
	gl.BindVertexArray(vertexArray)
	gl.Enable(gl.PROGRAM_POINT_SIZE)
	gl.Enable(gl.BLEND)
	gl.BlendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	gl.DepthFunc(gl.LEQUAL)
	if s.indexStream, err = device.NewBuffer(0); err != nil {
		return err
	}
	if s.vertexStream, err = device.NewBuffer(0); err != nil {
		return err
	}
	// The first picture needs these, and opening overlaps the wait for its data.
	for _, kind := range []programKind{linesProgram, pointsProgram} {
		if _, err := s.program(kind); err != nil {
			return err
		}
	}
	return nil
}

// programKind names the stages of a program. Only geometry may be empty.
type programKind struct {
	vertex, geometry, fragment string
	// depthTested says that points hide each other by their depth, not by their order.
	depthTested bool
}

var (
	linesProgram  = programKind{vertex: "lines.vert", geometry: "lines.geom", fragment: "lines.frag"}
	pointsProgram = programKind{vertex: "points.vert", fragment: "points.frag"}
	marksProgram  = programKind{vertex: "points.vert", fragment: "marks.frag"}
)

// program compiles a program when it is first used.
func (s *session) program(kind programKind) (*device.Program, error) {
	if p := s.programs[kind]; p != nil {
		return p, nil
	}
	defines, stages := shaders.Defines{"GUARD": guard, "DEPTH": 0}, []string{kind.vertex, kind.fragment}
	if kind.geometry != "" {
		stages = append(stages, kind.geometry)
	}
	if kind.depthTested {
		defines["DEPTH"] = 1
	}
	p, err := device.NewProgram(defines, stages...)
	s.programs[kind] = p
	return p, err
}

var sorters = sync.Pool{New: func() any { return new(scene.Sorter) }}

func (s *session) draw(picture *image.RGBA, sc *scene.Scene) error {
	sorter := sorters.Get().(*scene.Sorter)
	defer sorters.Put(sorter)
	f := s.plan(sc, sorter)
	read := f.readThroughBuffer
	if s.software { // Its framebuffer is in the host's memory already, so a buffer would only add a copy.
		read = f.readDirectly
	}
	for y := 0; y < sc.Size.Y; y += s.tileSide {
		for x := 0; x < sc.Size.X; x += s.tileSide {
			if err := read(picture, image.Rect(x, y, x+s.tileSide, y+s.tileSide).Intersect(picture.Rect)); err != nil {
				return err
			}
		}
	}
	return nil
}
