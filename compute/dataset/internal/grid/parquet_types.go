package grid

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// parquetDecoders returns what makes numbers or text of a type's values. Both are nil for plain bytes.
func parquetDecoders(t parquet.Type) (number func(parquet.Value) float64, text func(parquet.Value) string) {
	var logical any
	if t.LogicalType() != nil {
		logical = t.LogicalType().Value
	}
	moment := func(unit time.Duration, layout string) func(parquet.Value) string {
		perSecond := int64(time.Second / unit)
		return func(v parquet.Value) string {
			return time.Unix(integerOf(v)/perSecond, integerOf(v)%perSecond*int64(unit)).UTC().Format(layout + ".999999999")
		}
	}
	switch l := logical.(type) {
	case *format.DateType:
		return nil, func(v parquet.Value) string { return time.Unix(integerOf(v)*24*60*60, 0).UTC().Format(time.DateOnly) }
	case *format.TimeType:
		return nil, moment(l.Unit.Value.Duration(), time.TimeOnly)
	case *format.TimestampType:
		return nil, moment(l.Unit.Value.Duration(), time.DateTime)
	case *format.DecimalType:
		return func(v parquet.Value) float64 { return unscaled(v) / math.Pow10(int(l.Scale)) }, nil
	case *format.Float16Type:
		return func(v parquet.Value) float64 {
			var value [1]float64
			convertHalves(value[:], v.ByteArray())
			return value[0]
		}, nil
	case *format.UUIDType:
		return nil, func(v parquet.Value) string { return fmt.Sprintf("%x", v.ByteArray()) }
	case *format.StringType, *format.EnumType, *format.JsonType:
		return nil, func(v parquet.Value) string { return string(v.ByteArray()) }
	case *format.IntType:
		if !l.IsSigned && l.BitWidth == 64 {
			return func(v parquet.Value) float64 { return float64(v.Uint64()) }, func(v parquet.Value) string { return strconv.FormatUint(v.Uint64(), 10) }
		} else if !l.IsSigned {
			return func(v parquet.Value) float64 { return float64(v.Uint32()) }, nil
		}
	}
	switch t.Kind() {
	case parquet.Boolean:
		return nil, func(v parquet.Value) string { return strings.ToUpper(strconv.FormatBool(v.Boolean())) }
	case parquet.Int32:
		return func(v parquet.Value) float64 { return float64(v.Int32()) }, nil
	case parquet.Int64:
		return func(v parquet.Value) float64 { return float64(v.Int64()) }, spellIfLong
	case parquet.Int96: // Spark's time stamp is nanoseconds, and then a Julian day.
		return nil, func(v parquet.Value) string {
			const unixEpoch = 2_440_588
			words := v.Int96()
			return time.Unix((int64(words[2])-unixEpoch)*24*60*60, int64(words[1])<<32|int64(words[0])).UTC().Format(time.DateTime + ".999999999")
		}
	case parquet.Float:
		return func(v parquet.Value) float64 { return float64(v.Float()) }, nil
	case parquet.Double:
		return parquet.Value.Double, nil
	default:
		return nil, nil
	}
}

func integerOf(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

// spellIfLong keeps the digits of an identifier that a float64 would round.
func spellIfLong(v parquet.Value) string {
	if n := v.Int64(); n >= 1<<53 || n <= -1<<53 {
		return strconv.FormatInt(n, 10)
	}
	return ""
}

// unscaled is the whole number in a decimal, which may be any count of bytes in two's complement.
func unscaled(v parquet.Value) float64 {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return float64(integerOf(v))
	}
	digits := v.ByteArray()
	n := new(big.Int).SetBytes(digits)
	if len(digits) > 0 && digits[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
	}
	value, _ := n.Float64()
	return value
}
