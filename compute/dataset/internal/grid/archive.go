package grid

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// readZip reads what is kept in a zip archive: a workbook, NumPy's arrays, a folder or a table.
func readZip(ctx context.Context, in input, o Options) (*Grid, error) {
	archive, err := zip.NewReader(in.file, in.file.Size())
	if err != nil {
		return nil, damaged(err)
	}
	var names []string
	var tables []variable
	size := int64(0)
	for _, member := range archive.File {
		size += int64(min(member.UncompressedSize64, maxStream+1))
		if isHidden(member.Name) || member.FileInfo().IsDir() {
			continue
		}
		names = append(names, member.Name)
		within := o
		within.Array = ""
		load := func(bool) (*Grid, error) { return readMember(ctx, archive, member.Name, within) }
		tables = append(tables, variable{name: member.Name, shape: []int{2, 1 + int(min(member.UncompressedSize64, maxStream))}, load: load})
	}
	have := func(suffix string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(name, suffix) })
	}
	switch {
	case have("workbook.xml"):
		return readWorkbook(ctx, in.file, size, o)
	case in.member:
		return nil, errors.New("it holds another archive; unpack it")
	case have("workbook.bin"):
		return nil, errors.New("it is a binary Excel workbook, which Unroll does not read; save it as .xlsx or CSV")
	case have("[Content_Types].xml") || slices.Contains(names, "mimetype"):
		return nil, refuseForeign(in)
	case have("/data.pkl"):
		return nil, errors.New("it is a PyTorch file, which Unroll does not read; save the tensor as .npy")
	case size > maxStream:
		return nil, errTooLong
	case len(names) == 0:
		return nil, errors.New("it is an empty archive")
	case have(".npy"):
		return readNPZ(ctx, archive, names, o)
	}
	if err := refuseZarr(archive); err != nil {
		return nil, err
	}
	if g, err := readTenXAmong(ctx, archive, names, o); g != nil || err != nil {
		return g, err
	}
	if pictures := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isPicture(name) }); 2*len(pictures) > len(names) {
		return readFolder(ctx, archive, o)
	}
	// A read-me may well be longer than the table that it describes.
	isTable := func(v variable) bool {
		return slices.Contains([]string{".csv", ".tsv", ".xlsx", ".parquet", ".data"}, strings.ToLower(path.Ext(v.name)))
	}
	if o.Array == "" && slices.ContainsFunc(tables, isTable) {
		tables = slices.DeleteFunc(tables, func(v variable) bool { return !isTable(v) })
	}
	if len(names) == 1 && o.Array != names[0] {
		return readMember(ctx, archive, names[0], o) // The name is that of an array within it.
	}
	return loadChosen(tables, o)
}

// isHidden matches dot files, and the folder of them that macOS adds to an archive.
func isHidden(name string) bool {
	return strings.HasPrefix(path.Base(name), ".") || strings.HasPrefix(name, "__MACOSX")
}

// useMember opens a file of a folder or an archive as an input.
func useMember[T any](folder fs.FS, name string, use func(input) (T, error)) (result T, err error) {
	f, err := folder.Open(name)
	if err != nil {
		return result, damaged(err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return result, err
	}
	in, err := input{Reader: f, size: info.Size(), member: true, tabbed: isTabbed(name)}.unpack()
	if err != nil {
		return result, err
	}
	return use(in)
}

func readMember(ctx context.Context, folder fs.FS, name string, o Options) (*Grid, error) {
	g, err := useMember(folder, name, func(in input) (*Grid, error) { return in.read(ctx, o) })
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Quote(path.Base(name)), err)
	}
	return g, nil
}

func readAllOfMember(ctx context.Context, folder fs.FS, name string) ([]byte, error) {
	return useMember(folder, name, func(in input) ([]byte, error) { return in.readAll(ctx, nil) })
}

func inMemory(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}
