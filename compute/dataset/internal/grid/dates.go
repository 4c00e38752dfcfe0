package grid

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// A sheet stores dates, times and truth values as numbers. Only a cell's format tells them from measurements.

// These words stand for what a cell's format makes of its number.
const (
	showsDate  = "date"
	showsTime  = "time"
	showsTruth = "truth"
)

// spellDates rewrites dates, times and truth values as text. The first rows tell which columns hold them.
func spellDates(ctx context.Context, book *excelize.File, name string, rows [][]string, version1 bool) error {
	properties, err := book.GetWorkbookProps()
	if err == nil && !version1 {
		err = showKinds(book)
	}
	if err != nil {
		return damaged(err)
	}
	from1904 := properties.Date1904 != nil && *properties.Date1904
	shown, err := readSheet(ctx, book, name, sampleSize, false)
	if err != nil {
		return err
	}
	for j := range shown.width {
		numbers, votes := 0, map[string]int{}
		for i, row := range shown.rows[:min(len(rows), len(shown.rows))] {
			if j >= len(row) || j >= len(rows[i]) || kindOf(rows[i][j]) != number {
				continue
			}
			numbers++
			switch {
			case row[j] == "TRUE" || row[j] == "FALSE":
				votes[showsTruth]++
			case version1 && lookedLikeDate(row[j], rows[i][j], from1904):
				votes[showsDate]++
			default:
				votes[row[j]]++
			}
		}
		shows := showsDate
		switch {
		case 2*votes[showsTruth] > numbers:
			shows = showsTruth
		case 2*(votes[showsDate]+votes[showsTime]) <= numbers:
			continue
		case votes[showsTime] > votes[showsDate]:
			shows = showsTime
		}
		for _, row := range rows {
			if j < len(row) {
				row[j] = spell(row[j], shows, from1904)
			}
		}
	}
	return nil
}

// showKinds restyles the workbook in memory, so that a date or a time shows as the word for its kind.
// excelize gives a cell's own style only after parsing its whole sheet, which takes many times the memory.
func showKinds(book *excelize.File) error {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return nil
	}
	for id := range len(book.Styles.CellXfs.Xf) {
		style, err := book.GetStyle(id)
		if err != nil {
			return err
		}
		if shows := formatKind(style); shows != "" {
			word, err := book.NewStyle(&excelize.Style{CustomNumFmt: new(fmt.Sprintf("%[1]q;%[1]q;%[1]q", shows))})
			if err != nil {
				return err
			}
			book.Styles.CellXfs.Xf[id] = book.Styles.CellXfs.Xf[word]
		}
	}
	return nil
}

// formatKind returns showsDate, showsTime, or nothing for a format of plain numbers.
func formatKind(style *excelize.Style) (shows string) {
	if style.CustomNumFmt == nil {
		// The numbers are those of ECMA-376's built-in formats, with the East Asian and Thai ones.
		switch n := style.NumFmt; {
		case n >= 18 && n <= 21, n >= 45 && n <= 47, n == 32, n == 33:
			return showsTime
		case n >= 14 && n <= 22, n >= 27 && n <= 36, n >= 50 && n <= 58, n >= 71 && n <= 81:
			return showsDate
		}
		return ""
	}
	parser := nfp.NumberFormatParser()
	for _, section := range parser.Parse(*style.CustomNumFmt) {
		for _, token := range section.Items {
			if token.TType != nfp.TokenTypeDateTimes && token.TType != nfp.TokenTypeElapsedDateTimes {
				continue
			}
			switch code := strings.ToLower(token.TValue); {
			case strings.ContainsAny(code, "yd"):
				return showsDate
			case strings.ContainsAny(code, "hs") || token.TType == nfp.TokenTypeElapsedDateTimes:
				shows = showsTime
			case shows == "" && strings.HasPrefix(code, "m"):
				shows = showsDate // It is a month, unless seconds follow.
			}
		}
	}
	return shows
}

// spell writes a stored number as what it stands for, in ISO 8601's order.
func spell(cell, shows string, from1904 bool) string {
	days, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		return cell
	}
	const longestDuration = 10_000 // More days than this are a date that shows only its time.
	switch {
	case shows == showsTruth:
		return strings.ToUpper(strconv.FormatBool(days != 0))
	case shows == showsTime && math.Abs(days) < longestDuration:
		return spellDuration(time.Duration(days * 24 * float64(time.Hour)).Round(time.Millisecond))
	}
	t, err := excelize.ExcelDateToTime(days, from1904)
	switch {
	case err != nil:
		return cell
	case days < 1:
		return t.Format(time.TimeOnly)
	case days == math.Trunc(days):
		return t.Format(time.DateOnly)
	}
	return t.Format(time.DateTime)
}

// spellDuration gives hours, which may pass 24, then minutes and seconds.
func spellDuration(d time.Duration) string {
	if d < 0 {
		return "-" + spellDuration(-d)
	}
	return fmt.Sprintf("%02d:%s", d/time.Hour, time.Time{}.Add(d).Format("04:05.999999999"))
}
