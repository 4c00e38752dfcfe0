package diagnose

import "fmt"

// rowList names the first few rows, counting from 1.
func rowList(rows []int) string {
	const named = 5
	if len(rows) == 1 {
		return fmt.Sprint("row ", rows[0]+1)
	}
	list := fmt.Sprint("rows ", rows[0]+1)
	for _, row := range rows[1:min(named, len(rows)-1)] {
		list += fmt.Sprint(", ", row+1)
	}
	if len(rows) > named+1 {
		return fmt.Sprintf("%s and %d more", list, len(rows)-named)
	}
	return fmt.Sprint(list, " and ", rows[len(rows)-1]+1)
}
