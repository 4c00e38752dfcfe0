package dataset

import (
	"slices"
	"strings"
	"unicode"
)

// A column's name may tell its role.

// words splits a name such as "sampleID" or "Body Mass (g)" into lower-case words.
func words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) || r == '#' {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '#' })
}

// among reports whether word is in a list that spaces separate.
func among(word, list string) bool {
	for listed := range strings.SplitSeq(list, " ") {
		if listed == word {
			return true
		}
	}
	return false
}

// isAnswerName matches the columns that hold what is to be predicted.
func isAnswerName(name string) bool {
	return among(strings.ToLower(name), "label labels class classes target")
}

// isIDName matches the names of columns that identify or label a row, given that they hold
// whole numbers. For a name such as "atomic number", it takes distinct values as well.
func isIDName(name string, distinct func() bool) bool {
	const (
		things   = "sample row record case subject patient participant customer user item serial obs observation individual specimen"
		counters = "id index idx number no nr num #"
	)
	w := words(name)
	if len(w) == 0 {
		return false
	}
	first, last := w[0], w[len(w)-1]
	// R and pandas invent the last names for an index that had none.
	if first == "id" || last == "id" || last == "label" || first == "unnamed" || among(name, "...1 row.names level_0") {
		return true
	}
	if len(w) > 1 {
		return among(last, counters) && (len(w) == 2 && among(first, things) || distinct())
	}
	for thing := range strings.SplitSeq(things, " ") {
		if rest, found := strings.CutPrefix(first, thing); found && (rest == "" || among(rest, counters+" name names")) {
			return true
		}
	}
	return among(first, counters+" ids key uid uuid")
}

// isDateName matches the names under which whole numbers are dates, such as 20240131 or a spreadsheet's serial number.
func isDateName(name string) bool {
	w := words(name)
	return slices.Equal(w, []string{"year"}) || len(w) <= 2 && slices.ContainsFunc(w, func(word string) bool { return among(word, "date datetime timestamp") })
}

// isTimeName matches the names of what counts the steps of a run.
func isTimeName(name string) bool {
	const steps = "t time times timestep timepoint step steps it iter iteration frame tick epoch cycle trial rep visit wave period second sec minute hour day week month"
	return slices.ContainsFunc(words(name), func(word string) bool { return among(word, steps) })
}

// classRank says how likely a column is to be the class, from its name alone. Lower is likelier.
func classRank(name string) int {
	likely := []string{"class", "classes", "label", "labels", "target", "species", "category", "type", "group", "cluster", "variety", "diagnosis", "digit"}
	if rank := slices.Index(likely, strings.ToLower(name)); rank >= 0 {
		return rank
	}
	return len(likely)
}

// shareUnits reports whether names are those of coordinates, pixels or other
// numbered columns, whose spreads may differ without their units doing so.
func shareUnits(names []string) bool {
	uses := map[string]int{} // It counts what is left of each name without its number or axis.
	for _, name := range names {
		w := words(name)
		for i, word := range w {
			if among(word, "x y z u v w lat lon lng latitude longitude easting northing") {
				word = "0"
			}
			w[i] = strings.Map(func(r rune) rune {
				if unicode.IsDigit(r) {
					return -1
				}
				return r
			}, word)
		}
		uses[strings.Join(w, "")]++
	}
	alike, families := 0, 0
	for stem, n := range uses {
		if n > 1 || among(stem, " x y z") {
			alike, families = alike+n, families+1
		}
	}
	// Many families, as in radius1, area1, … radius2, area2, are different measurements.
	return 10*alike >= 9*len(names) && families <= 3
}
