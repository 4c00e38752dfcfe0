package dataset

import (
	"slices"

	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Role is what a column is used for.
type Role int

// All roles but Feature are labels too, and so reach the output.
const (
	Feature Role = iota // It takes part in the distances.
	Label
	Class  // Q_clas predicts it.
	Target // Q_reg predicts it.
)

// Roles gives each column's role under some options. It succeeds even where Dataset
// would refuse a column's cells, so that a preview can offer to change that role.
func (t *Table) Roles(o ReadOptions) ([]Role, error) {
	a, err := t.assign(o)
	if err != nil {
		return nil, t.failure(err)
	}
	roles := make([]Role, len(t.Names))
	for j, isFeature := range a.isFeature {
		switch {
		case j == a.class:
			roles[j] = Class
		case j == a.target:
			roles[j] = Target
		case !isFeature:
			roles[j] = Label
		}
	}
	return roles, nil
}

// WithRole returns options under which one column has another role, given the Roles
// that all have under o. A column that loses the class or the target to it becomes a label.
func (t *Table) WithRole(o ReadOptions, roles []Role, column int, role Role) ReadOptions {
	name, find := t.Names[column], t.finder(true)
	isIt := func(reference string) bool {
		j, err := find(reference)
		return err == nil && j == column
	}
	if ignored, err := t.findListed(o.Ignore, find); err == nil {
		o.Ignore = t.spellList(slices.DeleteFunc(ignored, func(j int) bool { return j == column }))
	}
	for answer, reference := range map[Role]*string{Class: &o.Label, Target: &o.Target} {
		if role == answer {
			if former := slices.Index(roles, answer); former >= 0 && former != column {
				o.Ignore = append(o.Ignore, t.Names[former])
			}
			*reference = name
		} else if isIt(*reference) {
			*reference = ""
		}
	}
	switch role {
	case Label:
		o.Ignore = append(o.Ignore, name)
	case Feature:
		// Only a list of all the features overrides a guess.
		if now, err := t.Roles(o); err == nil && now[column] != Feature {
			o.Columns = t.spellList(pick.Where(len(now), func(j int) bool { return now[j] == Feature || j == column }))
		}
	}
	return o
}
