package flags

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// eachVariation sets one field of a pipeline at a time, at any depth, and visits the pipeline.
func eachVariation(v reflect.Value, name string, visit func(name string)) {
	old := reflect.ValueOf(v.Interface())
	switch field := v.Addr().Interface().(type) {
	case *compute.Method:
		*field = compute.LLE
	case *compute.Variant:
		*field = compute.Stretch
	case *compute.Preset:
		*field = compute.Counts
	case *string:
		*field = `a "b", c`
	case *[]string:
		*field = []string{"a", `b, "c"`}
	case *[]int:
		*field = []int{0, 1, 2, 7}
	case **bool:
		*field = new(false)
	case *bool:
		*field = true
	case *float64:
		*field = 0.1
		if strings.HasSuffix(name, "Perplexity") {
			*field = 2.5
		}
	case *uint64:
		*field = 1<<63 + 1
	default:
		switch {
		case v.CanInt():
			v.SetInt(2)
		case v.Kind() == reflect.Interface:
			return // A reader is not data.
		case v.Type().Name() == "Point":
			v.Field(0).SetInt(3)
			v.Field(1).SetInt(4)
		default:
			for f, inner := range v.Fields() {
				eachVariation(inner, name+"."+f.Name, visit)
			}
			return
		}
	}
	visit(name)
	v.Set(old)
}

// This fails when a field is added to a pipeline with no flag, since a project would lose it.
func TestEveryFieldSurvivesTheCommandLineAndJSON(t *testing.T) {
	sampled := compute.Pipeline{Source: compute.Source{Path: "table.csv", Read: dataset.ReadOptions{Sample: 9}}}
	for _, p := range []compute.Pipeline{compute.FromSpec(dataset.Spec{Name: "hole"}), sampled, compute.FromFile("table.csv"), sampled.Varied(compute.Noise), compute.FromSpec(dataset.Spec{Name: "hole", Level: 0.3}).Varied(compute.VaryK)} {
		eachVariation(reflect.ValueOf(&p).Elem(), "Pipeline", func(name string) {
			want := p.Normal()
			var parsed compute.Pipeline
			set := all(&parsed)
			err := set.Parse(Arguments(want))
			if parsed.Source.Path = set.Arg(0); err != nil || !reflect.DeepEqual(parsed.Normal(), want) {
				t.Errorf("%s is lost in %q: %v", name, Arguments(want), err)
			}
			var decoded JSON
			text, err := json.Marshal(JSON(want))
			if err == nil {
				err = json.Unmarshal(text, &decoded)
			}
			if err != nil || !reflect.DeepEqual(compute.Pipeline(decoded).Normal(), want) {
				t.Errorf("%s is lost in %s: %v", name, text, err)
			}
		})
	}
}

func TestRowList(t *testing.T) {
	var rows rowList
	if err := rows.Set("7,2-4,3-5"); err != nil || !slices.Equal(rows, rowList{1, 2, 3, 4, 6}) || rows.String() != "2-5,7" {
		t.Errorf("got %v, %v", rows, err)
	}
	for _, bad := range []string{"", "0", "3-2", "1,,2", "a", "1-99999999999"} {
		if rows.Set(bad) == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
}

func TestAZeroThatIsTypedIsNotTheDefault(t *testing.T) {
	p := compute.FromFile("table.csv")
	if err := all(&p).Parse([]string{"--seed", "0", "--min-dist", "0"}); err != nil {
		t.Fatal(err)
	}
	if o := p.Normal().Options; o.Seed <= compute.DefaultSeed || o.MinDist <= 0 || o.MinDist > 1e-6 || Arguments(p)[2] != "0" {
		t.Errorf("the options are %+v, and are spelt %q", o, Arguments(p))
	}
}
