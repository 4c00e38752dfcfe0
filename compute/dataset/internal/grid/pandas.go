package grid

import (
	"encoding/json"
	"regexp"
	"sync"
	"time"

	"github.com/parquet-go/parquet-go"
)

// pandasType is what pandas records of a column. Parquet itself stores durations, periods and categories as plain numbers.
type pandasType struct {
	Field  string `json:"field_name"`
	Pandas string `json:"pandas_type"`
	NumPy  string `json:"numpy_type"`
}

// pandasTypes gives the types by the names of their fields. It is empty for the files of other writers.
func pandasTypes(file *parquet.File) map[string]pandasType {
	var frame struct{ Columns []pandasType }
	metadata, _ := file.Lookup("pandas")
	_ = json.Unmarshal([]byte(metadata), &frame) // Without it, Parquet's own types stand.
	types := map[string]pandasType{}
	for _, column := range frame.Columns {
		types[column.Field] = column
	}
	return types
}

var timeType = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:(?:timedelta64|duration)\[(\w+)\]|period\[)`) })

// apply makes a label of a field whose numbers measure nothing, and spells a duration as a workbook's is.
func (t pandasType) apply(f *parquetField) {
	match := timeType().FindStringSubmatch(t.NumPy)
	f.isLabel = match != nil || t.Pandas == "categorical"
	if match == nil || f.number == nil {
		return
	}
	if unit, err := time.ParseDuration("1" + match[1]); err == nil {
		f.number = nil
		f.text = func(v parquet.Value) string { return spellDuration(time.Duration(integerOf(v)) * unit) }
	}
}
