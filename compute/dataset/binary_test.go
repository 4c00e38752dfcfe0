package dataset_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/unroll-app/unroll/compute/dataset"
)

// npyFile lays out a .npy file as NumPy's description of the format says.
func npyFile(dtype, fortran, shape string, values any) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }  \n", dtype, fortran, shape)
	var order binary.ByteOrder = binary.LittleEndian
	if dtype[0] == '>' {
		order = binary.BigEndian
	}
	data := binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header)))
	data, _ = binary.Append(append(data, header...), order, values)
	return string(data)
}

func TestArraysOfEveryType(t *testing.T) {
	for dtype, values := range map[string]any{
		"<f8": []float64{1, -2, 0, 100}, ">f8": []float64{1, -2, 0, 100}, "<f4": []float32{1, -2, 0, 100}, ">f4": []float32{1, -2, 0, 100},
		"<f2": []uint16{0x3c00, 0xc000, 0, 0x5640}, "|i1": []int8{1, -2, 0, 100}, ">i2": []int16{1, -2, 0, 100},
		"<i4": []int32{1, -2, 0, 100}, "<i8": []int64{1, -2, 0, 100},
	} {
		assertRows(t, read(t, npyFile(dtype, "False", "2, 2", values), dataset.ReadOptions{}).X, []float64{1, -2}, []float64{0, 100})
		assertRows(t, read(t, gzipped(npyFile(dtype, "True", "2, 2", values)), dataset.ReadOptions{}).X, []float64{1, 0}, []float64{-2, 100})
	}
	for content, want := range map[string][]float64{
		npyFile("|u1", "False", "1, 2", []uint8{255, 1}):                           {255, 1},
		npyFile("<u8", "False", "1, 1", []uint64{1 << 63}):                         {1 << 63},
		npyFile("|b1", "False", "1, 2", []bool{true, false}):                       {1, 0},
		npyFile("<c8", "False", "1,", []complex64{3 + 4i}):                         {3, 4},
		npyFile("<f2", "False", "1, 2", []uint16{1, 0xfc00}):                       {0x1p-24, math.Inf(-1)},
		"\x00\x00\x08\x03\x00\x00\x00\x01\x00\x00\x00\x01\x00\x00\x00\x02\xff\x33": {1, 0.2},
		"\x00\x00\x0b\x02\x00\x00\x00\x01\x00\x00\x00\x01\xff\xfe":                 {-2},
	} {
		assertRows(t, read(t, content, dataset.ReadOptions{}).X, want)
	}
}

func TestLongDoubles(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("a long double is not the x87's here")
	}
	words := []uint64{3 << 62, 0x3fff, 1 << 63, 0xc000, 0, 0, 1 << 63, 0x7fff}
	assertRows(t, read(t, npyFile("<f16", "False", "1, 4", words), dataset.ReadOptions{}).X, []float64{1.5, -2, 0, math.Inf(1)})
}

func TestArraysOfImages(t *testing.T) {
	for _, content := range []string{
		npyFile("|u1", "False", "2, 2, 3", []uint8{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}),
		npyFile("|u1", "True", "2, 2, 3", []uint8{0, 6, 3, 9, 1, 7, 4, 10, 2, 8, 5, 11}),
	} {
		d := read(t, content, dataset.ReadOptions{})
		assertRows(t, d.X, []float64{0, 1, 2, 3, 4, 5}, []float64{6, 7, 8, 9, 10, 11})
		assertEqual(t, "size", []image.Point{d.Image}, image.Pt(3, 2))
		_, err := dataset.Read(t.Context(), file(t, "data", content), dataset.ReadOptions{Image: image.Pt(2, 2)})
		assertMentions(t, err, "4 pixels", "6 features")
	}
	turned := read(t, npyFile("|u1", "False", "2, 3", []uint8{0, 1, 2, 3, 4, 5}), dataset.ReadOptions{Transpose: true})
	assertRows(t, turned.X, []float64{0, 3}, []float64{1, 4}, []float64{2, 5})
}

func TestDamagedArrays(t *testing.T) {
	for content, want := range map[string]string{
		npyFile("<f8", "False", "40000000, 1000000", []float64{1}):        "but 8 follow",
		npyFile("<f8", "False", "4294967296, 4294967296, 1", []float64{}): "but 0 follow",
		npyFile("<f8", "False", "0, 3", []float64{}):                      "no rows",
		npyFile("|O", "False", "1,", []float64{1}):                        "plain array of numbers",
		"\x93NUMPY\x02\x00\xff\xff\xff\xff{":                              "header claims",
		"\x93NUMPY\x01\x00\x04\x00{   ":                                   "damaged",
		"\x00\x00\x08\x02\xff\xff\xff\xff\xff\xff\xff\xff":                "but 0 follow",
		"PK\x03\x04": "damaged",
	} {
		_, err := dataset.Read(t.Context(), file(t, "data", content), dataset.ReadOptions{})
		assertMentions(t, err, want)
	}
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	defer book.Close()
	day := time.Date(2024, 1, 31, 0, 0, 0, 0, time.UTC)
	_ = book.SetCellValue("Sheet1", "A1", "Notes on the survey")
	_, _ = book.NewSheet("Data")
	for cell, row := range map[string][]any{
		"B1": {"Survey"}, "B3": {"seen", "length", "mass", "ringed"}, "B4": {day, 1.23456789, 2, true},
		"B5": {day, 3, "4.5", false}, "B7": {day, 5, nil, true},
	} {
		_ = book.SetSheetRow("Data", cell, &row)
	}
	twoDecimals, _ := book.NewStyle(&excelize.Style{NumFmt: 2})
	_ = book.SetCellStyle("Data", "C4", "C7", twoDecimals)
	saved, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	d := read(t, saved.String(), dataset.ReadOptions{})
	assertRows(t, d.X, []float64{1.23456789, 2}, []float64{3, 4.5}, []float64{5, nan})
	assertEqual(t, "labels", []string{d.Labels[0].Cell(0), d.Labels[1].Cell(1)}, "2024-01-31", "FALSE")
	_, err = dataset.Read(t.Context(), file(t, "data", saved.String()), dataset.ReadOptions{Sheet: "Raw"})
	assertMentions(t, err, `"Sheet1" "Data"`)
}

func TestABlankRowOfASheetIsASampleUnlessRowsHaveNames(t *testing.T) {
	saved := func(rows map[string][]any) string {
		book := excelize.NewFile()
		defer book.Close()
		for cell, row := range rows {
			_ = book.SetSheetRow("Sheet1", cell, &row)
		}
		file, _ := book.WriteToBuffer()
		return file.String()
	}
	d := read(t, saved(map[string][]any{"A2": {"a", "b"}, "A4": {1, 2}, "A6": {3, 4}, "A8": {""}}), dataset.ReadOptions{})
	assertRows(t, d.X, []float64{nan, nan}, []float64{1, 2}, []float64{nan, nan}, []float64{3, 4})
	d = read(t, saved(map[string][]any{"A1": {"name", "b"}, "A2": {"p", 2}, "A4": {"q", 4}}), dataset.ReadOptions{})
	assertRows(t, d.X, []float64{2}, []float64{4})
	assertMentions(t, d.Notes, "empty rows: 1, from row 3")
}

func TestAWorkbooksFormatsTellDatesFromNumbers(t *testing.T) {
	book := excelize.NewFile()
	defer book.Close()
	for cell, row := range map[string][]any{"A1": {"a", "b", "c"}, "A2": {1.5, 45000, 45000}, "A3": {0.25, 45400, 45400}} {
		_ = book.SetSheetRow("Sheet1", cell, &row)
	}
	for column, format := range map[string]string{"A": "# ?/?", "B": "dddd", "C": "yyyy"} {
		style, _ := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		_ = book.SetCellStyle("Sheet1", column+"2", column+"3", style)
	}
	saved, _ := book.WriteToBuffer()
	assertRows(t, read(t, saved.String(), dataset.ReadOptions{}).X, []float64{1.5}, []float64{0.25})
}

func TestPhotographsStandUpright(t *testing.T) {
	stored := image.NewGray(image.Rect(0, 0, 16, 8))
	draw.Draw(stored, image.Rect(0, 0, 8, 8), image.White, image.Point{}, draw.Src)
	var data bytes.Buffer
	_ = jpeg.Encode(&data, stored, nil)
	const turnClockwise = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	path := file(t, "photo.jpg", data.String()[:2]+turnClockwise+data.String()[2:])
	d, err := dataset.Read(t.Context(), filepath.Dir(path), dataset.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if top, bottom := d.X.At(0, 7), d.X.At(0, 120); d.Image != image.Pt(8, 16) || top < 0.99 || bottom > 0.01 {
		t.Errorf("the picture is %v, with %v at its top and %v at its bottom", d.Image, top, bottom)
	}
}

func TestFolderOfPictures(t *testing.T) {
	root := t.TempDir()
	save := func(name string, side int, c color.Color) {
		picture := image.NewNRGBA(image.Rect(0, 0, 2*side, side))
		draw.Draw(picture, picture.Rect, image.NewUniform(c), image.Point{}, draw.Src)
		var data bytes.Buffer
		if filepath.Ext(name) == ".png" {
			_ = png.Encode(&data, picture)
		} else {
			_ = jpeg.Encode(&data, picture, nil)
		}
		_ = os.MkdirAll(filepath.Join(root, filepath.Dir(name)), 0o700)
		if err := os.WriteFile(filepath.Join(root, name), data.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	readFolder := func() *dataset.Dataset {
		d, err := dataset.Read(t.Context(), root, dataset.ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	save("dark/a.png", 1, color.Gray{Y: 51})
	save("dark/b.JPG", 8, color.Black)
	save("light/c.png", 1, color.Transparent)
	save(".thumbnails/d.png", 1, color.Black)
	d := readFolder()
	assertRows(t, d.X, []float64{0.2, 0.2}, []float64{0, 0}, []float64{1, 1})
	assertEqual(t, "classes", d.Class, 0, 0, 1)
	assertEqual(t, "files", d.Labels[0].Text, "dark/a.png", "dark/b.JPG", "light/c.png")

	save("red.png", 1, color.NRGBA{R: 255, A: 255})
	d = readFolder()
	assertEqual(t, "colour", d.X.RawRowView(3), 1, 0, 0, 1, 0, 0)
	assertEqual(t, "size", []image.Point{d.Image}, image.Pt(2, 1))

	_ = os.WriteFile(filepath.Join(root, "torn.png"), []byte("\x89PNG"), 0o600)
	_, err := dataset.Read(t.Context(), root, dataset.ReadOptions{})
	assertMentions(t, err, "torn.png")
}
