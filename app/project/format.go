package project

import (
	"encoding/json"

	"github.com/unroll-app/unroll/app/flags"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/camera"
)

// version rises whenever a reader of the last version would misread a new file.
const version = 2

// header is what the files of all versions start with.
type header struct {
	Version int `json:"UnrollProject"`
}

// file is a project as it is stored. Every name in it is a JSON tag or a flag, so renaming Go types changes nothing.
type file struct {
	header
	Pipeline   flags.JSON           `json:"pipeline"`
	Methods    []storedMethod       `json:"methods"`
	Embeddings []string             `json:"embeddings,omitempty"`
	Stored     []string             `json:"stored,omitempty"`
	Placed     string               `json:"placed,omitempty"`
	Timed      bool                 `json:"timed,omitempty"`
	Look       Look                 `json:"look,omitzero"`
	Cameras    map[string]viewpoint `json:"cameras,omitempty"`
	Axes       map[string][]int     `json:"axes,omitempty"`
	Turns      map[string][]float64 `json:"turns,omitempty"`
	Selection  []int                `json:"selection,omitempty"`
	Digest     string               `json:"digest,omitempty"`
	Origin     string               `json:"origin,omitempty"`
	Data       []byte               `json:"data,omitempty"`
}

type storedMethod struct {
	Asked flags.JSON `json:"asked"`
	Used  flags.JSON `json:"used,omitzero"`
}

type viewpoint struct {
	Yaw   float64 `json:"yaw,omitempty"`
	Pitch float64 `json:"pitch,omitempty"`
	Zoom  float64 `json:"zoom,omitempty"`
	X     float64 `json:"x,omitempty"`
	Y     float64 `json:"y,omitempty"`
}

func (v viewpoint) camera() camera.Camera {
	return camera.Camera{Angles: camera.Angles{Yaw: v.Yaw, Pitch: v.Pitch}, Zoom: v.Zoom, X: v.X, Y: v.Y}
}

func (p Project) file() file {
	s := p.Setup
	f := file{
		header: header{version}, Pipeline: flags.JSON(s.Normal()), Embeddings: s.Embeddings, Stored: s.Stored, Placed: s.Placed, Timed: s.Timed,
		Look: p.Look, Cameras: map[string]viewpoint{}, Axes: p.Look.Axes, Turns: p.Turns,
		Selection: p.Selection, Digest: p.Digest, Origin: p.Origin, Data: p.Data,
	}
	for _, o := range s.Methods {
		f.Methods = append(f.Methods, storedMethod{flags.JSON{Options: o}, flags.JSON{Options: p.Used[o.Method]}})
	}
	for id, c := range p.Look.Cameras {
		f.Cameras[id] = viewpoint{c.Angles.Yaw, c.Angles.Pitch, c.Zoom, c.X, c.Y}
	}
	return f
}

func decode(text []byte) (*Project, error) {
	var f file
	if err := json.Unmarshal(text, &f); err != nil {
		return nil, err
	}
	p := &Project{Used: map[compute.Method]compute.Options{}, Turns: f.Turns, Digest: f.Digest, Origin: f.Origin, Data: f.Data}
	f.Pipeline.Options = compute.Options{}
	f.Look.Axes = f.Axes
	p.State = State{
		Setup: Setup{Pipeline: compute.Pipeline(f.Pipeline), Embeddings: f.Embeddings, Stored: f.Stored, Placed: f.Placed, Timed: f.Timed},
		Look:  f.Look.Clone(), Selection: f.Selection,
	}
	for _, m := range f.Methods {
		p.Setup.Methods = append(p.Setup.Methods, m.Asked.Options)
		if used := m.Used.Options; used.Method == m.Asked.Options.Method {
			p.Used[used.Method] = used
		}
	}
	for id, v := range f.Cameras {
		p.Look.Cameras[id] = v.camera()
	}
	return p, nil
}
