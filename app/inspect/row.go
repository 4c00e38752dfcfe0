package inspect

import (
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/scene"
)

// Pinned returns the row that is selected alone, or −1.
func (in *Inspector) Pinned() int {
	if rows := in.w.Selection.Rows(); len(rows) == 1 && in.has(rows[0]) {
		return rows[0]
	}
	return -1
}

// Row returns the row to describe: the one under the pointer, or else the pinned one, or −1.
func (in *Inspector) Row() int {
	if in.has(in.w.Selection.Hover) {
		return in.w.Selection.Hover
	}
	return in.Pinned()
}

func (in *Inspector) has(row int) bool {
	return in.w.Sample != nil && row >= 0 && row < in.w.Sample.Data.Len()
}

type rowKey struct {
	result *workspace.Result
	row    int
}

// Neighbors is a row's neighbourhood in the input and in one embedding.
type Neighbors struct {
	*compute.Neighborhood
	rowKey

	all   *scene.Selection
	lines []*scene.Lines
	marks []scene.Mark
}

// Neighbors compares the pinned row's neighbours in the input and in the Subject. It is nil until it can.
func (in *Inspector) Neighbors() *Neighbors {
	key := rowKey{in.Subject(), in.Pinned()}
	if key.result == nil || key.row < 0 {
		return nil
	}
	a := derive(in, &in.nearby, key, key.neighbors)
	if !a.Ready {
		return nil
	}
	return a.Value
}

func (k rowKey) neighbors(ctx context.Context) (*Neighbors, error) {
	near, err := k.result.Sample.Engine.Neighborhood(ctx, k.result.Coords, k.row)
	if err != nil {
		return nil, err
	}
	n := &Neighbors{Neighborhood: near, rowKey: k}
	rows := []int{k.row}
	add := func(list []compute.Neighbor, mark scene.Mark) {
		lines := &scene.Lines{Color: mark.Color, Width: 1}
		for _, neighbor := range list {
			if rows = append(rows, neighbor.Row); !neighbor.Kept {
				mark.Row = neighbor.Row
				lines.Edges = append(lines.Edges, [2]int{k.row, mark.Row})
				n.marks = append(n.marks, mark)
			}
		}
		n.lines = append(n.lines, lines)
	}
	add(near.Input, scene.Mark{Name: "lost neighbour", Color: lostColor, Shape: scene.Diamond})
	add(near.Embedded, scene.Mark{Name: "false neighbour", Color: falseColor, Shape: scene.Cross})
	n.all = scene.Select(rows...)
	return n, nil
}

// showNeighbors keeps the pinned row's neighbours in colour, and marks the false
// and the lost ones in the two views that they were found in.
func (in *Inspector) showNeighbors(v *workspace.View, s *scene.Scene) {
	n := in.Neighbors()
	if n == nil || !in.current(v) {
		return
	}
	s.Selection = n.all
	if v == in.w.Grid.Input || v.Result == n.result {
		s.Lines = append(s.Lines, n.lines...)
		s.Marks = append(s.Marks, n.marks...)
	}
}

// Query returns the text last searched for.
func (in *Inspector) Query() string { return in.query }

// Search selects the row whose number is text or, failing that, the rows with a label that contains it.
// "name=text" looks in the label of that name alone.
func (in *Inspector) Search(text string) {
	in.query = text
	s := in.w.Sample
	text = strings.TrimSpace(text)
	if s == nil || text == "" {
		return
	}
	in.searching.Cancel()
	in.searching = workspace.Go(in.w.Scheduler, "", func(context.Context) (*scene.Selection, error) {
		return scene.Select(search(s, text)...), nil
	}, func(found *scene.Selection) {
		if found == nil {
			in.w.Notices.Say("No row has the number or label “" + text + "”.")
		} else if s == in.w.Sample {
			in.w.Selection.Select(found)
		}
	})
}

func search(s *workspace.Sample, text string) []int {
	if number, err := strconv.Atoi(strings.ReplaceAll(text, ",", "")); err == nil {
		for row := range s.Data.Len() {
			if s.Row(row) == number {
				return []int{row}
			}
		}
	}
	labels := s.Data.Labels
	name, value, named := strings.Cut(text, "=")
	if i := slices.IndexFunc(labels, func(c dataset.Column) bool { return strings.EqualFold(c.Name, strings.TrimSpace(name)) }); named && i >= 0 {
		labels = labels[i : i+1]
		text = strings.TrimSpace(value)
	}
	// A whole label comes first, so that "male" does not find "female".
	if rows := matching(labels, text, func(label, text string) bool { return label == text }); rows != nil {
		return rows
	}
	return matching(labels, text, strings.Contains)
}

func matching(labels []dataset.Column, text string, matches func(label, text string) bool) (rows []int) {
	text = strings.ToLower(text)
	number, notNumber := strconv.ParseFloat(text, 64)
	for _, label := range labels {
		for row, cell := range label.Text {
			if matches(strings.ToLower(cell), text) {
				rows = append(rows, row)
			}
		}
		for row, cell := range label.Numbers {
			if notNumber == nil && cell == number {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// selected returns the selected rows that the data has.
func (in *Inspector) selected() []int {
	return slices.DeleteFunc(slices.Clone(in.w.Selection.Rows()), func(row int) bool { return !in.has(row) })
}

// SelectionTable returns a function, safe on any goroutine, that writes the
// selected rows as CSV, with their numbers as a last label. There must be some.
func (in *Inspector) SelectionTable() func(io.Writer) error {
	s := in.w.Sample
	rows := in.selected()
	return func(w io.Writer) error {
		subset := s.Data.Subset(rows)
		numbers := dataset.Column{Name: "row"}
		for _, row := range rows {
			numbers.Numbers = append(numbers.Numbers, float64(s.Row(row)))
		}
		subset.Labels = append(subset.Labels, numbers)
		return subset.WriteCSV(w)
	}
}

// EmbedSelection keeps only the selected rows, as one change that can be undone.
func (in *Inspector) EmbedSelection() {
	rows := in.selected()
	for i, row := range rows {
		rows[i] = in.w.Sample.Row(row) - 1
	}
	in.w.History.Change(func(s *workspace.Setup) { s.KeepRows(rows) })
}
