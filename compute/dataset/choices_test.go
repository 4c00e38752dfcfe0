package dataset_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/unroll-app/unroll/compute/dataset"
)

func asCSV(t *testing.T, d *dataset.Dataset) string {
	t.Helper()
	var text strings.Builder
	if err := d.WriteCSV(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestChoicesGiveTheSameDataSet(t *testing.T) {
	for content, o := range map[string]dataset.ReadOptions{
		"id,age,pay,species,target\n1,10,1000,a,0.5\n2,30,5000,b,1.5\n3,20,900,a,2\n4,20,70,b,3\n": {},
		"age,pay,site\n10,1,a\n30,5,b\n20,9,a\n20,7,b\n":                                           {Ignore: []string{"site"}, Sample: 3},
		"s1,s2,s3\n1,2,3\n4,5,6.5\n":                                                               {Transpose: true},
		"A,1,2,3\nB,4,5,6.5\n":                                                                     {Transpose: true},
		"5,7,9\n0,1,2\n1,0,1.5\n2,1.5,0\n":                                                         {Distances: true},
	} {
		d := read(t, content, o)
		choices := d.Choices()
		if choices.Header == nil || choices.Standardize == nil || choices.Columns == nil {
			t.Errorf("%q leaves a choice open: %+v", content, choices)
		}
		again := read(t, content, choices)
		if asCSV(t, again) != asCSV(t, d) || !reflect.DeepEqual(again.Choices(), choices) {
			t.Errorf("%q under %+v gives %q", content, choices, asCSV(t, again))
		}
		assertEqual(t, "class", again.Class, d.Class...)
		assertEqual(t, "target", again.Target, d.Target...)
		assertEqual(t, "values", again.X.RawMatrix().Data, d.X.RawMatrix().Data...)
	}
}

func TestChoicesOfAWideFileAreSmall(t *testing.T) {
	content := "p" + strings.Repeat(",1.5", 900) + "\nq" + strings.Repeat(",2.5", 900) + "\n"
	choices := read(t, content, dataset.ReadOptions{}).Choices()
	assertEqual(t, "columns", choices.Columns, "2-901")
	assertEqual(t, "ranges", read(t, content, dataset.ReadOptions{Columns: []string{"2-5"}, Ignore: []string{"3-4"}}).Features, "x2", "x5")
}
