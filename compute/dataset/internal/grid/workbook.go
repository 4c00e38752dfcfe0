package grid

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/unroll-app/unroll/compute/internal/advice"
)

const maxWorkbook = 2 << 30 // unpacked bytes

func readWorkbook(ctx context.Context, file *io.SectionReader, o Options) (*Grid, error) {
	if err := checkWorkbook(file); err != nil {
		return nil, err
	}
	// Equal limits keep the parts in memory, and so out of the temporary folder.
	book, err := excelize.OpenReader(file, excelize.Options{UnzipSizeLimit: maxWorkbook, UnzipXMLSizeLimit: maxWorkbook})
	if err != nil {
		return nil, damaged(err)
	}
	defer book.Close()
	sheets := book.GetSheetList()
	name := o.Sheet
	if name == "" {
		if name, err = dataSheet(ctx, book); err != nil {
			return nil, err
		}
	} else if !slices.Contains(sheets, name) {
		return nil, fmt.Errorf("it has no sheet %q; its sheets are %q", name, sheets)
	}
	cells, err := readSheet(ctx, book, name, math.MaxInt, true)
	if err != nil {
		return nil, err
	}
	if err := spellDates(ctx, book, name, cells.rows, o.Version1); err != nil {
		return nil, err
	}
	g, err := readRecords(ctx, cells, o)
	if err != nil {
		return nil, err
	}
	if g.Sheets, g.Sheet = sheets, name; len(sheets) > 1 && o.Sheet == "" {
		g.Notes = append(g.Notes, advice.Notef("Read the sheet %q of %q.", name, sheets).Or(advice.Choose("Pick another", "sheet")))
	}
	return g, nil
}

// checkWorkbook refuses other zip files, and workbooks that are too large, without unpacking them.
func checkWorkbook(file *io.SectionReader) error {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return damaged(err)
	}
	size, isWorkbook := int64(0), false
	for _, part := range archive.File {
		size += int64(min(part.UncompressedSize64, maxWorkbook+1))
		isWorkbook = isWorkbook || strings.HasSuffix(part.Name, "workbook.xml")
	}
	switch {
	case !isWorkbook:
		return errors.New("it is a zip archive but no xlsx workbook; unpack it, or save the table as xlsx, CSV or .npy")
	case size > maxWorkbook:
		return errors.New("it unpacks to more than the limit of 2 GiB for a workbook; save the sheet as CSV")
	}
	return reserve(3 * size)
}

// dataSheet is the first visible sheet that is not just notes beside the others.
func dataSheet(ctx context.Context, book *excelize.File) (string, error) {
	names := slices.DeleteFunc(book.GetSheetList(), func(name string) bool {
		visible, err := book.GetSheetVisible(name)
		return err != nil || !visible
	})
	if len(names) == 0 {
		return "", errNoRows
	}
	counts := make([]int, len(names))
	for i, name := range names {
		cells, err := readSheet(ctx, book, name, 50, true)
		if err != nil {
			return "", err
		}
		for _, row := range cells.rows {
			numbers, _ := countKinds(row)
			counts[i] += numbers
		}
	}
	most := slices.Max(counts)
	return names[slices.IndexFunc(counts, func(n int) bool { return 4*n >= most })], nil
}

// readSheet reads the first rows that are not empty, up to a limit: their stored values, or else what Excel shows.
func readSheet(ctx context.Context, book *excelize.File, name string, limit int, raw bool) (*stored, error) {
	rows, err := book.Rows(name)
	if err != nil {
		return nil, damaged(err)
	}
	defer rows.Close()
	var numbers []int
	s := &stored{where: func(i, _ int) string { return fmt.Sprintf("row %d of the sheet", numbers[i]) }}
	for number := 1; len(s.rows) < limit && ctx.Err() == nil && rows.Next(); number++ {
		row, err := rows.Columns(excelize.Options{RawCellValue: raw})
		if err != nil {
			return nil, damaged(err)
		}
		for j, cell := range row {
			row[j] = trim(cell)
		}
		if row = row[:filled(row)]; len(row) > 0 {
			s.rows, s.width, numbers = append(s.rows, row), max(s.width, len(row)), append(numbers, number)
			// One far cell in each row makes a small file large.
			if len(s.rows)%1024 == 0 {
				if err := reserve(16 * int64(len(s.rows)) * int64(s.width)); err != nil {
					return nil, err
				}
			}
		}
	}
	if err := rows.Error(); err != nil {
		return nil, damaged(err)
	}
	return s, ctx.Err()
}
