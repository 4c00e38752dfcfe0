package flags

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/unroll-app/unroll/compute"
)

// Apply gives a pipeline the setting that a remedy suggests, and reports whether there is one.
// A list gains an entry, in place of any for the same column.
func Apply(p *compute.Pipeline, r compute.Remedy) bool {
	f := all(p).Lookup(r.Param)
	if f == nil || r.Open {
		return false
	}
	if list, ok := f.Value.(pflag.SliceValue); ok {
		others := slices.DeleteFunc(slices.Clone(list.GetSlice()), func(name string) bool { return strings.HasPrefix(r.Text, name+"=") })
		return list.Replace(append(others, r.Text)) == nil
	}
	if r.Text == "" {
		r.Text = strconv.FormatFloat(r.Value, 'f', -1, 64)
	}
	return f.Value.Set(r.Text) == nil
}
