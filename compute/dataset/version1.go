package dataset

import "context"

// FromVersion1 migrates the options of a version 1 project, which left most choices to the rules of
// its day. Under the result, the file gives the rows, columns, class, target and scaling that it gave then.
func FromVersion1(ctx context.Context, path string, o ReadOptions) (ReadOptions, error) {
	d, err := Read(ctx, path, o)
	if err != nil {
		return o, err
	}
	return d.Choices(), nil
}
