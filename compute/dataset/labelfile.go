package dataset

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/unroll-app/unroll/compute/dataset/internal/grid"
	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// attachLabels adds the columns of a second file, paired by name if both files name their rows.
func (t *Table) attachLabels(ctx context.Context, o ReadOptions) error {
	options := grid.Options{LabelRows: t.Len(), Version1: o.Version1}
	labels, columns, err := readLabelFile(ctx, o.LabelFile, options)
	if err != nil {
		return err
	}
	names, err := t.possibleNames(ctx, labels.Names)
	if err != nil {
		return err
	}
	p, err := pairRows(names, columns, o.PairByName)
	if err == nil && !o.Version1 && misreadHeader(p, names, labels) {
		options.Header = new(!labels.named())
		if labels, columns, err = readLabelFile(ctx, o.LabelFile, options); err != nil {
			return err
		}
		p, err = pairRows(names, columns, o.PairByName)
	}
	switch {
	case err != nil:
		return labels.failure(err)
	case p != nil:
		columns = slices.DeleteFunc(columns, func(c Column) bool { return c.Name == p.theirs.Name })
		for j, c := range columns {
			columns[j] = p.arrange(c)
		}
		t.pairedBy = p.ours.Name
		t.grid.Notes = append(t.grid.Notes, p.notes(displayName(t.path), displayName(o.LabelFile))...)
	case labels.Len() != t.Len():
		return labels.failure(fmt.Errorf("it has labels for %s, but %s has %d; give one line for each row in the same order, or name the rows in both files",
			advice.Count(labels.Len(), "row"), displayName(t.path), t.Len()))
	}
	if !labels.named() {
		for j, name := range numbered("label", len(columns)) {
			columns[j].Name = strings.TrimSuffix(name, "1")
		}
	}
	t.attach(columns...)
	return nil
}

func readLabelFile(ctx context.Context, path string, o grid.Options) (*Table, []Column, error) {
	t, err := readTable(ctx, path, o)
	if err != nil {
		return nil, nil, err
	}
	columns, err := t.labels(ctx, pick.Where(len(t.Names), func(int) bool { return true }))
	return t, columns, err
}

// possibleNames copies the columns that could name the rows: those that are no measurements, or that the second file has too.
func (t *Table) possibleNames(ctx context.Context, theirs []string) ([]Column, error) {
	return t.labels(ctx, pick.Where(len(t.Names), func(j int) bool {
		if j >= len(t.columns) || t.tally(j).Texts > 0 || t.isLabelByName(j) {
			return true
		}
		return t.named() && slices.Contains(theirs, t.Names[j]) && t.whole(j) && t.distinct(j)
	}))
}

// misreadHeader reports whether the second file's first line was guessed wrongly. Without names only the
// count of lines tells a header, and rows that do not match upset the count.
func misreadHeader(p *pairing, names []Column, labels *Table) bool {
	if !labels.named() {
		titles := func(c Column) bool { return slices.Contains(labels.Row(0), c.Name) }
		return len(labels.Names) > 1 && slices.ContainsFunc(names, titles) ||
			p != nil && !slices.Contains(p.rows, 0) && (p.theirs.Cell(0) == "" || isIDName(p.theirs.Cell(0), p.theirs.namesRows))
	}
	return p != nil && pick.Where(len(p.rows), func(i int) bool { return p.rows[i] < 0 && p.ours.Cell(i) == p.theirs.Name }) != nil
}
