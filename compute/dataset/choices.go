package dataset

import "slices"

// Choices returns the options that d was read with, with all that reading decided spelled out.
// They give the same data set whatever later releases would guess, so they are what to store.
// Long runs of columns become ranges, which keeps them small. Generated data has none.
func (d *Dataset) Choices() ReadOptions { return d.origin.choices }

// spellOut completes the options from which d was made.
func (t *Table) spellOut(o ReadOptions, roles *assignment, d *Dataset) ReadOptions {
	name := func(j int) string {
		if j < 0 {
			return ""
		}
		return t.Names[j]
	}
	// The class and the target are never guessed among ignored columns.
	plain := slices.DeleteFunc(roles.columns(false), func(j int) bool { return j == roles.class || j == roles.target })
	o.Columns, o.Ignore = t.spellList(roles.features()), t.spellList(plain)
	o.Label, o.Target = name(roles.class), name(roles.target)
	o.Header, o.HeaderColumn = t.grid.Header, t.grid.HeaderColumn
	if o.LabelFile != "" {
		o.PairByName = new(t.pairedBy != "")
	}
	o.Decimal = t.grid.Decimal
	o.Sheet, o.Array = t.Sheet, t.Array
	o.Image = d.Image
	o.Standardize = new(d.Standardized)
	o.Content = nil
	o.KeepSparse = false
	return o
}
