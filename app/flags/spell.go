package flags

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/unroll-app/unroll/compute"
)

// given lists the flags that a pipeline needs: those that differ from the zero
// pipeline's, and a level or a seed of 0, for which the command line would take another.
func given(p compute.Pipeline) (needed []*pflag.Flag) {
	zero := all(new(compute.Pipeline))
	always := map[string]bool{
		"level":         len(p.Info().Levels) > 0 || p.Vary.Variant != "",
		"dataset-level": len(p.Info().Levels) > 0 && p.Vary.Variant != "",
		"seed":          p.Source.Spec.Name != "" || p.Source.Read.Sample > 0 || p.Options.Seed != 0 || p.Vary.IsDrawn(),
	}
	all(&p).VisitAll(func(f *pflag.Flag) {
		if always[f.Name] || f.DefValue != zero.Lookup(f.Name).DefValue {
			needed = append(needed, f)
		}
	})
	return needed
}

// Arguments returns the words of a command line that give a pipeline.
func Arguments(p compute.Pipeline) (words []string) {
	for _, f := range given(p.Normal()) {
		switch name, text := "--"+f.Name, f.Value.String(); {
		case f.Name == pathName:
			words = append(words, text)
		case f.Value.Type() == "bool":
			words = append(words, strings.TrimSuffix(name+"="+text, "=true"))
		case f.Value.Type() == "stringSlice":
			words = append(words, name, text[1:len(text)-1]) // It is a CSV record in brackets.
		default:
			words = append(words, name, text)
		}
	}
	return words
}

// JSON is a pipeline whose JSON form is an object with a field for each flag.
type JSON compute.Pipeline

// MarshalJSON leaves out the flags that are not set.
func (j JSON) MarshalJSON() ([]byte, error) {
	var fields [][]byte
	for _, f := range given(compute.Pipeline(j)) {
		var value any = f.Value.String()
		switch f.Value.Type() {
		case "bool", "int", "uint64", "float64", wholeType, realType:
			value = json.RawMessage(f.Value.String())
		case "stringSlice":
			value = f.Value.(pflag.SliceValue).GetSlice()
		}
		text, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		fields = append(fields, fmt.Appendf(nil, "%q:%s", f.Name, text))
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(fields, []byte(","))), nil
}

// UnmarshalJSON checks each field as the command line checks its flag.
func (j *JSON) UnmarshalJSON(text []byte) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(text, &fields); err != nil {
		return err
	}
	set := all((*compute.Pipeline)(j))
	for name, raw := range fields {
		f := set.Lookup(name)
		if f == nil {
			return fmt.Errorf("this Unroll knows no setting %q", name)
		}
		if err := decode(raw, f.Value); err != nil {
			return fmt.Errorf("%s cannot be %s: %w", name, raw, err)
		}
	}
	return nil
}

func decode(raw json.RawMessage, to pflag.Value) error {
	if list, ok := to.(pflag.SliceValue); ok {
		var names []string
		if err := json.Unmarshal(raw, &names); err != nil {
			return err
		}
		return list.Replace(names)
	}
	var text string
	if json.Unmarshal(raw, &text) != nil {
		text = string(raw) // A number or a switch is spelt as on the command line.
	}
	return to.Set(text)
}
