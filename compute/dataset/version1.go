package dataset

import (
	"bytes"
	"context"
	"crypto/sha256"
	"image"
	"io"
	"slices"
)

// FromVersion1 migrates the options of a version 1 project, which left most choices to the rules of
// its day. Under the result, the file gives the rows, columns, class, target and scaling that it gave then.
func FromVersion1(ctx context.Context, path string, o ReadOptions) (ReadOptions, error) {
	var piped []byte
	if o.Content != nil {
		var err error
		if piped, err = io.ReadAll(o.Content); err != nil {
			return o, readFailure(path, err)
		}
	}
	read := func(o ReadOptions) (*Dataset, error) {
		if piped != nil {
			o.Content = bytes.NewReader(piped)
		}
		return Read(ctx, path, o)
	}

	// The spreads were judged before any sample was drawn.
	all := o
	all.Version1 = true
	all.Sample = 0
	all.Standardize = new(false)
	if o.LabelFile != "" {
		all.PairByName = new(false)
	}
	then, err := read(all)
	if err != nil {
		return o, err
	}
	choices := then.Choices()
	choices.Version1 = false
	// Few files have cells that are now read differently. The others need no trace of the old rules.
	if now, err := read(choices); err != nil || fingerprint(now) != fingerprint(then) {
		choices.Version1 = true
	}
	choices.Sample = o.Sample
	if choices.Standardize = o.Standardize; o.Standardize == nil {
		choices.Standardize = new(wasStandardized(then))
	}
	return choices, ctx.Err()
}

func fingerprint(d *Dataset) string {
	hash := sha256.New()
	_ = d.WriteCSV(hash) // A hash takes all that is written.
	return string(hash.Sum(nil))
}

// wasStandardized is version 1's rule: the widest named measurement spreads over 30 times as widely as the median one.
func wasStandardized(d *Dataset) bool {
	if d.Distances || !d.origin.named || d.Image != (image.Point{}) || shareUnits(d.Features) {
		return false
	}
	var spreads []float64
	for _, s := range measure(d.X) {
		if s.spread > 0 {
			spreads = append(spreads, s.spread)
		}
	}
	slices.Sort(spreads)
	switch n := len(spreads); n {
	case 0:
		return false
	case 2:
		return spreads[1]/spreads[0] > 30
	default:
		return 2*spreads[n-1]/(spreads[(n-1)/2]+spreads[n/2]) > 30
	}
}
