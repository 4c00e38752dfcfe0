package project

import (
	"bytes"
	"context"
	"encoding/json"
	"image"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// fileVersion1 is the first format, whose names were those of the Go fields of its day. It never changes.
type fileVersion1 struct {
	Setup struct {
		Source struct {
			Spec struct {
				Name  string
				Level float64
				N     int
				Seed  uint64
			}
			Path string
			Read struct {
				Columns, Ignore                 []string
				Label, Target, LabelFile, Sheet string
				Standardize, Header             *bool
				Distances, Transpose            bool
				Sample                          int
				Seed                            uint64
				Image                           image.Point
			}
			Metric int
			Rows   []int
		}
		Methods []struct {
			Method                             string
			Dims, K, Landmarks                 int
			Radius, Sigma2, T, Alpha           float64
			Exact, Repair, Detach, Independent bool
		}
		Embeddings []string
		Placed     string
		Timed      bool
	}
	Look struct {
		Color, Focus, Enlarged, Finding, Page, Overlay string
		Points, NoInput, HideRemoved                   bool
		Steps                                          int
		Axes                                           map[string][]int
		Cameras                                        map[string]struct {
			Angles     struct{ Yaw, Pitch float64 }
			Zoom, X, Y float64
		}
	}
	Selection []int
	Turns     map[string][]float64
	Digest    string
	Data      []byte
}

func decodeVersion1(text []byte) (*Project, error) {
	var f fileVersion1
	if err := json.Unmarshal(text, &f); err != nil {
		return nil, err
	}
	source, r, l := f.Setup.Source, f.Setup.Source.Read, f.Look
	s := Setup{Embeddings: f.Setup.Embeddings, Placed: f.Setup.Placed, Timed: f.Setup.Timed}
	s.Source = compute.Source{
		Spec: dataset.Spec{Name: source.Spec.Name, Level: source.Spec.Level, N: source.Spec.N, Seed: source.Spec.Seed},
		Path: source.Path,
		Read: dataset.ReadOptions{
			Columns: r.Columns, Ignore: r.Ignore, Label: r.Label, Target: r.Target, LabelFile: r.LabelFile, Sheet: r.Sheet,
			Standardize: r.Standardize, Header: r.Header, Distances: r.Distances, Transpose: r.Transpose,
			Sample: r.Sample, Seed: r.Seed, Image: r.Image,
		},
	}
	s.Preparation = compute.Preparation{Rows: source.Rows}
	if source.Path != "" {
		s.Preparation.Preset = compute.NoPreset
	}
	if !r.Distances { // Version 1 kept a metric beside distances, and ignored it.
		s.Metric = compute.Metric(source.Metric)
	}
	for _, m := range f.Setup.Methods {
		s.Methods = append(s.Methods, compute.Options{
			Method: compute.Method(m.Method), Dims: m.Dims, K: m.K, Radius: m.Radius, Sigma2: m.Sigma2, T: m.T, Alpha: m.Alpha,
			Landmarks: m.Landmarks, Exact: m.Exact, Repair: m.Repair, Detach: m.Detach, Independent: m.Independent,
		})
	}
	look := Look{
		Color: l.Color, Points: l.Points, NoInput: l.NoInput, Focus: l.Focus, Enlarged: l.Enlarged, Finding: compute.FindingKind(l.Finding),
		Page: l.Page, Overlay: l.Overlay, Steps: l.Steps, HideRemoved: l.HideRemoved, Axes: l.Axes,
	}.Clone()
	for id, c := range l.Cameras {
		look.Cameras[id] = viewpoint{c.Angles.Yaw, c.Angles.Pitch, c.Zoom, c.X, c.Y}.camera()
	}
	return &Project{State: State{s, look, f.Selection}, Turns: f.Turns, Digest: f.Digest, Data: f.Data}, nil
}

// migrateVersion1 spells out what a version 1 project left to the defaults of its day.
func (p *Project) migrateVersion1(ctx context.Context) (err error) {
	for i := range p.Setup.Methods {
		p.Setup.Methods[i].Version1 = true
	}
	source := &p.Setup.Source
	if source.Path == "" {
		return nil
	}
	if p.Data != nil {
		source.Read.Content = bytes.NewReader(p.Data)
	}
	source.Read, err = dataset.FromVersion1(ctx, source.Path, source.Read)
	if len(p.Setup.Embeddings) > 0 {
		source.Read.PairByName = new(false) // Their rows were paired by position.
	}
	return err
}
