package grid

import (
	"encoding/base64"
	"encoding/json"
	"math"
	"strings"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"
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

// isLabel reports whether the column's numbers measure nothing.
func (t pandasType) isLabel() bool {
	return t.Pandas == "categorical" || strings.HasPrefix(t.NumPy, "period[") || strings.HasPrefix(t.NumPy, "timedelta64")
}

// arrowDurations gives the unit of each field that holds durations, from the schema that Arrow's writers
// add to a file. That is a FlatBuffers message, whose slots are numbered as in Arrow's Message.fbs and Schema.fbs.
func arrowDurations(file *parquet.File) map[string]time.Duration {
	const (
		prefix                          = 8 // A marker and a length come before the message.
		messageHeader, schemaFields     = 8, 6
		fieldName, fieldKind, fieldType = 4, 8, 10
		duration, durationUnit          = 18, 4
	)
	encoded, _ := file.Lookup("ARROW:schema")
	message, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(message) <= prefix {
		return nil
	}
	message = message[prefix:]
	member := func(of flatbuffers.Table, slot flatbuffers.VOffsetT) (t flatbuffers.Table) {
		of.Union(&t, flatbuffers.UOffsetT(of.Offset(slot)))
		return t
	}
	schema := member(flatbuffers.Table{Bytes: message, Pos: flatbuffers.GetUOffsetT(message)}, messageHeader)
	fields, units := flatbuffers.UOffsetT(schema.Offset(schemaFields)), map[string]time.Duration{}
	for i := range flatbuffers.UOffsetT(schema.VectorLen(fields)) {
		if field := (flatbuffers.Table{Bytes: message, Pos: schema.Indirect(schema.Vector(fields) + 4*i)}); field.GetByteSlot(fieldKind, 0) == duration {
			kind := member(field, fieldType)
			name := field.String(field.Pos + flatbuffers.UOffsetT(field.Offset(fieldName)))
			units[name] = time.Second / time.Duration(math.Pow10(3*int(kind.GetInt16Slot(durationUnit, 1))))
		}
	}
	return units
}
