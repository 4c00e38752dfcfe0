package flags

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// These stand for a parameter's value in the help.
const (
	wholeType = "N"
	realType  = "X"
)

// parameter sets one parameter of some options.
type parameter struct {
	compute.Parameter
	options *compute.Options
}

func (v parameter) Type() string {
	switch {
	case v.Switch:
		return "bool"
	case v.Choices != nil:
		return "NAME"
	case v.Integer:
		return wholeType
	}
	return realType
}

func (v parameter) String() string {
	value := v.options.Get(v.Name)
	switch {
	case v.Switch:
		return strconv.FormatBool(value != 0)
	case v.Choices != nil:
		return v.Choice(value)
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}

func (v parameter) Set(text string) error {
	value, err := v.parse(text)
	if err == nil {
		*v.options = v.options.With(v.Name, value)
	}
	return err
}

// parse checks the range here because the engine would take a typed 0 to mean "choose".
func (v parameter) parse(text string) (float64, error) {
	if v.Switch {
		on, err := strconv.ParseBool(text)
		if on {
			return 1, nil
		}
		return 0, err
	}
	if v.Choices != nil {
		if at := slices.Index(v.Choices, text); at >= 0 {
			return float64(at + 1), nil
		}
		return 0, fmt.Errorf("choose %s", strings.Join(v.Choices, " or "))
	}
	value, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil:
		return 0, errors.New("give a number")
	case v.Integer && value != math.Trunc(value):
		return 0, errors.New("give a whole number")
	}
	return v.Typed(value), v.Check(value)
}

// optional is a switch that stays nil unless it is given.
type optional struct{ to **bool }

func (optional) Type() string { return "bool" }

func (o optional) String() string {
	if *o.to == nil {
		return ""
	}
	return strconv.FormatBool(**o.to)
}

func (o optional) Set(text string) error {
	on, err := strconv.ParseBool(text)
	*o.to = &on
	return err
}

// seed serves the generator, the sample of a file's rows, and a method that needs one.
type seed struct{ *compute.Pipeline }

func (seed) Type() string     { return "uint64" }
func (s seed) String() string { return strconv.FormatUint(s.Seed(), 10) }

func (s seed) Set(text string) error {
	value, err := strconv.ParseUint(text, 0, 64)
	*s.Pipeline = s.Seeded(value)
	return err
}

// level is the level that is stepped through, or else the one that is not. Which is which depends on --vary.
type level struct {
	*compute.Pipeline
	stepped bool
}

func (l level) value() *float64 {
	if varied := l.Vary.Variant != ""; varied == l.stepped {
		return &l.Vary.Level
	}
	return &l.Source.Spec.Level
}

func (level) Type() string     { return realType }
func (l level) String() string { return strconv.FormatFloat(*l.value(), 'g', -1, 64) }

func (l level) Set(text string) (err error) {
	*l.value(), err = strconv.ParseFloat(text, 64)
	return err
}

// variant takes over a level that was given before it, so that the flags may come in any order.
type variant struct{ *compute.Pipeline }

func (variant) Type() string     { return "NAME" }
func (v variant) String() string { return string(v.Vary.Variant) }

func (v variant) Set(text string) error {
	info, err := compute.Variant(text).Info()
	if v.Vary.Variant == "" {
		v.Vary.Level, v.Source.Spec.Level = v.Source.Spec.Level, v.Vary.Level
	}
	v.Vary.Variant = info.Variant
	return err
}

type metric compute.Metric

func (*metric) Type() string     { return "NAME" }
func (m *metric) String() string { return compute.Metrics()[*m] }

func (m *metric) Set(text string) error {
	parsed, err := compute.ParseMetric(text)
	*m = metric(parsed)
	return err
}

// Size is a flag's value of the form 1600x1000.
type Size image.Point

// Type stands for the value in the help.
func (*Size) Type() string { return "WxH" }

func (s *Size) String() string {
	if *s == (Size{}) {
		return ""
	}
	return fmt.Sprintf("%dx%d", s.X, s.Y)
}

// Set parses a size.
func (s *Size) Set(text string) error {
	first, second, _ := strings.Cut(text, "x")
	width, errWidth := strconv.ParseUint(first, 10, 15)
	height, errHeight := strconv.ParseUint(second, 10, 15)
	if errWidth != nil || errHeight != nil || width == 0 || height == 0 {
		return errors.New("give a width and a height from 1 to 32767 pixels, as in 640x480")
	}
	*s = Size{int(width), int(height)}
	return nil
}

// rowList is a flag's value of the form 1-5,8. It holds ascending rows that count from 0.
type rowList []int

func (*rowList) Type() string { return "LIST" }

func (l *rowList) String() string {
	var parts []string
	for rows := *l; len(rows) > 0; {
		run := 1
		for run < len(rows) && rows[run] == rows[0]+run {
			run++
		}
		part := strconv.Itoa(rows[0] + 1)
		if run > 1 {
			part += "-" + strconv.Itoa(rows[0]+run)
		}
		parts = append(parts, part)
		rows = rows[run:]
	}
	return strings.Join(parts, ",")
}

func (l *rowList) Set(text string) error {
	var ranges [][2]int
	for part := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, errFirst := strconv.Atoi(from)
		last, errLast := strconv.Atoi(to)
		if errFirst != nil || errLast != nil || first < 1 || last < first || last > dataset.MaxRows {
			return errors.New("give rows and ranges of rows, counted from 1, as in 1-500,812")
		}
		ranges = append(ranges, [2]int{first - 1, last})
	}
	slices.SortFunc(ranges, func(a, b [2]int) int { return cmp.Compare(a[0], b[0]) })
	*l = nil
	next := 0
	for _, r := range ranges {
		for next = max(next, r[0]); next < r[1]; next++ {
			*l = append(*l, next)
		}
	}
	return nil
}
