package grid

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/xuri/excelize/v2"

	"github.com/unroll-app/unroll/compute/internal/advice"
)

const maxWorkbook = 2 << 30 // It bounds the unpacked bytes.

// readWorkbook reads an xlsx file that unpacks to some size.
func readWorkbook(ctx context.Context, file *io.SectionReader, size int64, o Options) (*Grid, error) {
	if size > maxWorkbook {
		return nil, errors.New("it unpacks to more than the limit of 2 GiB for a workbook; save the sheet as CSV")
	}
	if err := reserve(3 * size); err != nil {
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
	if len(cells.after) == 1 && !o.Version1 { // A run at the end is no samples, as in a text file.
		if err := cells.keepWrittenRow(book, name, size); err != nil {
			return nil, err
		}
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

// sheet is the rows of a worksheet.
type sheet struct {
	stored
	numbers []int // The rows that hold anything have these numbers.
	empty   []int // The rows between them have these.
	after   []int // The empty rows that the file lists after them have these.
}

// keepWrittenRow adds the row after the last if its cells hold empty text, which is how pandas writes missing values.
// The sheet's dimension cannot tell, since it also covers cells that only have a format.
func (s *sheet) keepWrittenRow(book *excelize.File, name string, size int64) error {
	if err := reserve(10 * size); err != nil { // excelize parses the whole sheet to give a cell's type.
		return err
	}
	for j := slices.IndexFunc(s.rows[s.len()-1], isFilled); j < s.width; j++ {
		cell, _ := excelize.CoordinatesToCellName(j+1, s.after[0]) // GetCellType refuses a bad name.
		if kind, err := book.GetCellType(name, cell); err != nil {
			return damaged(err)
		} else if kind != excelize.CellTypeInlineString && kind != excelize.CellTypeSharedString {
			return nil
		}
	}
	s.empty = append(s.empty, s.after[0])
	return nil
}

func (s *sheet) emptyRows() []int { return s.empty }

func (s *sheet) position(i int) int {
	if i >= s.len() {
		return s.empty[i-s.len()]
	}
	return s.numbers[i]
}

func (s *sheet) fields(dst []string, i int) []string {
	if i >= s.len() {
		return padded(dst, len(dst)+s.width)
	}
	return s.stored.fields(dst, i)
}

// readSheet reads the first rows that are not empty, up to a limit: their stored values, or else what Excel shows.
func readSheet(ctx context.Context, book *excelize.File, name string, limit int, raw bool) (*sheet, error) {
	rows, err := book.Rows(name)
	if err != nil {
		return nil, damaged(err)
	}
	defer rows.Close()
	s := new(sheet)
	s.where = func(i, _ int) string { return fmt.Sprintf("row %d of the sheet", s.position(i)) }
	for number := 1; len(s.rows) < limit && ctx.Err() == nil && rows.Next(); number++ {
		row, err := rows.Columns(excelize.Options{RawCellValue: raw})
		if err != nil {
			return nil, damaged(err)
		}
		for j, cell := range row {
			row[j] = trim(cell)
		}
		if row = row[:filled(row)]; len(row) > 0 {
			s.rows, s.numbers = append(s.rows, row), append(s.numbers, number)
			s.width = max(s.width, len(row))
			s.empty, s.after = append(s.empty, s.after...), nil
			// One far cell in each row makes a small file large.
			if len(s.rows)%1024 == 0 {
				if err := reserve(16 * int64(len(s.rows)) * int64(s.width)); err != nil {
					return nil, err
				}
			}
		} else if len(s.rows) > 0 {
			s.after = append(s.after, number)
		}
	}
	if err := rows.Error(); err != nil {
		return nil, damaged(err)
	}
	return s, ctx.Err()
}
