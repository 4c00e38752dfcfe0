package dataset_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color/palette"
	"image/gif"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/image/tiff"

	"github.com/unroll-app/unroll/compute/dataset"
)

func TestFurtherPagesAndFramesAreNamed(t *testing.T) {
	frame := image.NewPaletted(image.Rect(0, 0, 40, 40), palette.Plan9)
	for i := range frame.Pix {
		frame.Pix[i] = uint8(i * i / 7)
	}
	var still, film, page bytes.Buffer
	_ = gif.Encode(&still, frame, nil)
	_ = gif.EncodeAll(&film, &gif.GIF{Image: []*image.Paletted{frame, frame, frame}, Delay: []int{5, 5, 5}})
	_ = tiff.Encode(&page, image.NewGray(frame.Rect), nil)
	// The second page is a copy of the first one's directory.
	order := binary.LittleEndian
	stack := bytes.Clone(page.Bytes())
	directory := stack[order.Uint32(stack[4:]):]
	second := bytes.Clone(directory)
	order.PutUint32(directory[2+12*order.Uint16(directory):], uint32(len(stack)))

	root := t.TempDir()
	for name, content := range map[string][]byte{"still.gif": still.Bytes(), "film.gif": film.Bytes(), "page.tif": page.Bytes(), "stack.tif": slices.Concat(stack, second)} {
		_ = os.WriteFile(filepath.Join(root, name), content, 0o600)
	}
	d, err := dataset.Read(t.Context(), root, dataset.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	assertMentions(t, d.Notes, "first page or frame of 2 files", "film.gif (of 3)", "stack.tif (of 2)")
}

func TestPandasTypesInParquet(t *testing.T) {
	d := readCase(t, "formats/pandas.parquet", dataset.ReadOptions{Ignore: []string{"bird"}})
	assertEqual(t, "features", d.Features, "a", "b")
	assertEqual(t, "durations", d.Labels[0].Text, "00:01:30", "36:00:00", "00:00:01.5")
	assertEqual(t, "times", d.Labels[1].Text, "10:30:00", "10:30:00", "10:30:00")
	assertEqual(t, "categories", d.Labels[2].Numbers, 10, 20, 10)
}

func TestArrowDurationsInParquet(t *testing.T) {
	d := readCase(t, "formats/arrow.parquet", dataset.ReadOptions{})
	assertEqual(t, "features", d.Features, "a", "b")
	assertEqual(t, "seconds", d.Labels[0].Text, "00:01:30", "36:00:00", "00:00:01")
	assertEqual(t, "milliseconds", d.Labels[1].Text, "00:00:01.5", "", "00:00:00.002")
}

func TestXVG(t *testing.T) {
	const (
		top  = "# Made by gmx gyrate\n#\n@    title \"Radius of gyration\"\n@    xaxis  label \"Time (ps)\"\n@    yaxis  label \"Rg (nm)\"\n@TYPE xy\n@ view 0.15, 0.15, 0.75, 0.85\n"
		rows = "   0.0  1.5  2.5  3.5\n  10.0  1.25  2.25  3.25\n"
	)
	for content, names := range map[string]string{
		top + "@ s0 legend \"Rg\"\n@ s1 legend \"Rg X\"\n@ s2 legend \"Rg Y\"\n" + rows: "Time (ps),Rg,Rg X,Rg Y",
		top + "@ s0 legend \"mean\"\n@ s1 legend \"limit\"\n" + rows + "&\n":            "Time (ps),x2,x3,x4",
		top + "0.0 1.5\n" + top + "10.0 1.25\n":                                         "Time (ps),Rg (nm)",
	} {
		d := read(t, content, dataset.ReadOptions{Standardize: new(false)})
		assertEqual(t, "names", d.Features, strings.Split(names, ",")...)
		assertEqual(t, names, []float64{d.X.At(0, 1), d.X.At(1, 1), float64(d.Len())}, 1.5, 1.25, 2)
		assertEqual(t, "names by its choices", read(t, content, d.Choices()).Features, d.Features...)
	}
}

func TestALastRowOfASheetCountsOnlyIfItWasWritten(t *testing.T) {
	assertRows(t, readCase(t, "last-row-missing.xlsx", dataset.ReadOptions{}).X, []float64{1.5, 1}, []float64{2, 2}, []float64{nan, nan})
	assertRows(t, readCase(t, "last-row-missing.xlsx", dataset.ReadOptions{Version1: true}).X, []float64{1.5, 1}, []float64{2, 2})

	book := excelize.NewFile()
	defer book.Close()
	_ = book.SetSheetRow("Sheet1", "A1", &[]any{"a", "b"})
	_ = book.SetSheetRow("Sheet1", "A2", &[]any{1.5, 2})
	style, _ := book.NewStyle(&excelize.Style{NumFmt: 2})
	_ = book.SetCellStyle("Sheet1", "A2", "B3", style)
	saved, _ := book.WriteToBuffer()
	assertRows(t, read(t, saved.String(), dataset.ReadOptions{}).X, []float64{1.5, 2})
}

func TestAnArraysCounterIsALabel(t *testing.T) {
	var values []float64
	for i := range 30 {
		values = append(values, float64(i), float64(i*i%7)/3, float64(i*i%11)/3, float64(i*i%13)/3)
	}
	saved := func(shape string) string {
		header := fmt.Sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%s), }\n", shape)
		content, _ := binary.Append(fmt.Appendf(nil, "\x93NUMPY\x01\x00%c\x00%s", len(header), header), binary.LittleEndian, values)
		return string(content)
	}
	d := read(t, saved("30, 4"), dataset.ReadOptions{})
	assertEqual(t, "features", d.Features, "x2", "x3", "x4")
	assertEqual(t, "counter", d.Labels[0].Numbers[:3], 0, 1, 2)
	assertEqual(t, "pixels", read(t, saved("30, 2, 2"), dataset.ReadOptions{}).Features, "x1", "x2", "x3", "x4")
	assertEqual(t, "version 1", read(t, saved("30, 4"), dataset.ReadOptions{Version1: true}).Features, "x1", "x2", "x3", "x4")
}

func TestTheSamePointsFromManyWriters(t *testing.T) {
	const (
		elements = " 1.0\ncomment VCGLIB\nobj_info scan\nelement camera 1\nproperty float view_px\nelement edge 0\nproperty int vertex1\n" +
			"element face 2\nproperty list uchar int vertex_indices\nproperty uchar flags\n" +
			"element vertex 3\nproperty float nx\nproperty float x\nproperty list uchar float uv\nproperty float y\nproperty float z\nend_header\n"
		fields = "#! FIELDS time d1 d2 d3 metad.bias\n#! SET min_d1 -pi\n#! SET max_d1 pi\n"
	)
	packed := []byte("ply\nformat binary_big_endian" + elements)
	for _, v := range []any{
		float32(9), uint8(3), []int32{0, 1, 2}, uint8(10), uint8(4), []int32{0, 1, 2, 0}, uint8(13),
		[]float32{0, 1.5}, uint8(1), []float32{9, 2, 3}, []float32{1, 4}, uint8(0), []float32{5.5, 6}, []float32{0, 7}, uint8(2), []float32{9, 9, 8, -9.5},
	} {
		packed, _ = binary.Append(packed, binary.BigEndian, v)
	}
	for name, content := range map[string]string{
		"inches in CSV":          "part,a,b,c\n5\" pipe,1.5,2,3\n\"big,4,5.5,6\nbolt 2\",7,8,-9.5\n",
		"a quoted word in CSV":   "a,b,note,c\n1.5,2,\"Al\" Smith,3\n4,5.5,\"x, \"\"y\"\"\",6\n7,8,\",-9.5\n",
		"ditto marks in TSV":     "a\tsite\tb\tc\n1.5\t\"\t2\t3\n4\t\"\t5.5\t6\n7\t\"\t8\t-9.5\n",
		"two on a line of TSV":   "from\ta\tto\tb\tc\nx\t1.5\ty\t2\t3\n\"open\t4\tshut\"\t5.5\t6\nx\t7\ty\t8\t-9.5\n",
		"two ditto marks in TSV": "a\tb\tc\tsite\tby\n1.5\t2\t3\tx\ty\n4\t5.5\t6\t\"\t\"\n7\t8\t-9.5\t\"\t\"\n",
		"a quote in the header":  "\"name,a,b,c\np,1.5,2,3\nq\",4,5.5,6\nr,7,8,-9.5\n",
		"ASCII PLY":              "ply\nformat ascii" + elements + "9\n3 0 1 2 10\n4 0 1 2 0 13\n0 1.5 1 9 2 3\n1 4 0 5.5 6 \n0 7 2 9 9 8 -9.5",
		"binary PLY":             string(packed),
		"OBJ from MeshLab":       "####\n#\nmtllib ./a.mtl\n\nvn 0 0 1\nv 1.5 2 3 0.5 0.5 1\nvn 0 1 0\nv 4 5.5 6 1 0 0\nvn 1 0 0\nv 7 8 -9.5 0 1 0\n# 3 vertices\nf 1//1 2//2 3//3\n",
		"OBJ of several objects": "o a\r\nv 1.5 2 3 255 0 0\r\nvn 0 0 1\r\np 1\r\no b\r\nusemtl red\r\nv 4 5.5 6 0 255 0\r\nv 7 8 -9.5 0 0 255\r\nl 2 3\r\n",
		"PLUMED, restarted":      fields + " 0 1.5 2 3 0.1\n 1 4 5.5 6 0.2\n" + fields + " 1 7 8 -9.5 0.3\n",
	} {
		t.Run(name, func(t *testing.T) {
			o := dataset.ReadOptions{Standardize: new(false)}
			if strings.HasPrefix(content, fields) {
				o.Ignore = []string{"time"}
			}
			assertRows(t, read(t, content, o).X, []float64{1.5, 2, 3}, []float64{4, 5.5, 6}, []float64{7, 8, -9.5})
		})
	}
}

func TestTabsBetweenQuotes(t *testing.T) {
	d := read(t, "a\tsite\tby\n1.5\t\"x\ty\"\tz\n4\t\"\t\"\n", dataset.ReadOptions{})
	assertEqual(t, "site", d.Labels[0].Text, "x\ty", `"`)
	assertEqual(t, "by", d.Labels[1].Text, "z", `"`)
}

func TestPLUMEDRestartedWithOtherFields(t *testing.T) {
	const content = "#! FIELDS time phi psi\n 0 1.5 2.5\n 1 1.25 2.25\n#! FIELDS time psi phi\n 2 2.75 1.75\n"
	_, err := dataset.Read(t.Context(), file(t, "COLVAR", content), dataset.ReadOptions{})
	assertMentions(t, err, "line 4", "other fields")
}
