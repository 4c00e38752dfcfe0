package scene

import "slices"

// Selection is a set of rows. Nil is the empty set.
type Selection struct {
	rows   []int
	member []bool
}

// Select returns the set of the given rows, which may repeat and come in any order.
func Select(rows ...int) *Selection {
	if len(rows) == 0 {
		return nil
	}
	s := &Selection{member: make([]bool, slices.Max(rows)+1), rows: make([]int, 0, len(rows))}
	for _, row := range rows {
		s.member[row] = true
	}
	for row, in := range s.member {
		if in {
			s.rows = append(s.rows, row)
		}
	}
	return s
}

// Rows lists the rows in ascending order. The caller must not change the list.
func (s *Selection) Rows() []int {
	if s == nil {
		return nil
	}
	return s.rows
}

// Len is the number of rows.
func (s *Selection) Len() int { return len(s.Rows()) }

// Has reports whether a row is in the set.
func (s *Selection) Has(row int) bool {
	return s != nil && row >= 0 && row < len(s.member) && s.member[row]
}
