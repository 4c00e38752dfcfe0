package grid

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// isText tells the start of a text file from other bytes.
func isText(head []byte) bool {
	text, controls := decode(bytes.Clone(head)), 0
	for _, r := range text {
		if r < ' ' && !strings.ContainsRune("\t\n\f\x1b", r) {
			controls++
		}
	}
	return controls <= 1+len(text)/20
}

// decode takes over data, and returns it as UTF-8 with \n for each line end.
func decode(data []byte) string {
	if !utf8.Valid(data) {
		// These decoders replace what they cannot read, so they do not fail.
		data, _, _ = transform.Bytes(unicode.BOMOverride(charmap.Windows1252.NewDecoder()), data)
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if first := bytes.IndexByte(data, '\r'); first >= 0 {
		lines := bytes.SplitSeq(data[first+1:], []byte{'\r'})
		data = data[:first]
		for line := range lines {
			data = append(append(data, '\n'), bytes.TrimPrefix(line, []byte{'\n'})...)
		}
	}
	return unsafe.String(unsafe.SliceData(data), len(data))
}

func readText(ctx context.Context, in input, o Options) (*Grid, error) {
	data, err := in.readAll(ctx, new(lineGuard))
	if err != nil {
		return nil, err
	}
	file := delimited{text: strings.TrimSuffix(decode(data), "\x1a"), separator: '\t', version1: o.Version1}
	if !o.Version1 && isOBJ(file.text) {
		return readOBJ(ctx, file.text)
	}
	if file.xvg = !o.Version1 && xvgStart().MatchString(file.text); file.xvg {
		file.text = strings.TrimRight(file.text, "& \n") // An ampersand may close the series.
		file.separator = blanks
		o.Header = cmp.Or(o.Header, new(false))
	} else if !in.tabbed || o.LabelRows == 0 {
		file.separator = sniff(file.text, o)
	}
	if o.LabelRows > 0 && (file.separator == '\t' || file.separator == noSeparator) {
		if lines := labelLines(file.text, o.LabelRows); lines != nil {
			return readLabels(ctx, lines, o)
		}
	}
	isPLUMED := !o.Version1 && strings.HasPrefix(file.text, plumedFields)
	if isPLUMED {
		if err := checkRestarts(file.text); err != nil {
			return nil, err
		}
	}
	lines := strings.Count(file.text, "\n") + 1
	if err := reserve(16 * int64(lines)); err != nil {
		return nil, err
	}
	file.starts = make([]int, 0, lines)
	if err := file.index(ctx, lines, o.KeepEmpty); err != nil {
		return nil, err
	}
	g, err := readRecords(ctx, &file, o)
	if err == nil && isPLUMED {
		g.readDeclarations(file.text)
	}
	if err == nil && file.xvg && g.Names == nil && !o.Transpose {
		g.nameByLegends(file.text)
	}
	return g, err
}

// blanks stands for any run of spaces and tabs as the separator.
const blanks = ' '

// delimited is text whose records are split on demand.
type delimited struct {
	text      string
	separator byte
	starts    []int // Each record starts at such an offset in text.
	end       int   // The last record ends here.
	bare      []int // The lines that hold only separators start here.
	marked    bool  // Some record starts as a comment would.
	version1  bool  // Quotes join lines wherever they can.
	xvg       bool  // Lines that start with @ or # are no records.
}

func (d *delimited) len() int { return len(d.starts) }

// span bounds the text that holds record i. The lines of bare separators are numbered after the records.
func (d *delimited) span(i int) (start, end int) {
	switch n := len(d.starts); {
	case i >= n:
		return d.bare[i-n], len(d.text)
	case i == n-1:
		return d.starts[i], d.end
	}
	return d.starts[i], d.starts[i+1]
}

func (d *delimited) position(i int) int {
	start, _ := d.span(i)
	return start
}

func (d *delimited) emptyRows() []int { return d.bare }

func (d *delimited) fields(dst []string, i int) []string {
	start, end := d.span(i)
	record := d.text[start:end]
	all, _ := split(dst, record, d.separator)
	if i > 0 && (d.separator == '\t' || d.separator == blanks) && !d.version1 && strings.Contains(record, `"`) {
		// Two lone quotes seem to enclose the tabs between them, but the row is whole only with those tabs.
		line, _, _ := strings.Cut(record, "\n")
		if width := 1 + strings.Count(line, "\t"); width > len(all)-len(dst) && width == len(d.fields(nil, 0)) {
			for cell := range strings.SplitSeq(line, "\t") {
				dst, _ = split(dst, cell, '\t')
			}
			return dst
		}
	}
	return all
}

func (d *delimited) place(i, _ int) string {
	return fmt.Sprintf("line %d", 1+strings.Count(d.text[:d.position(i)], "\n"))
}

// quotes counts the quotation marks on the first line of a record.
func (d *delimited) quotes(i int) int {
	line, _, _ := strings.Cut(d.text[d.position(i):], "\n")
	return strings.Count(line, `"`)
}

// index finds where the first records start, up to a limit, and passes over empty ones.
func (d *delimited) index(ctx context.Context, limit int, keepEmpty bool) error {
	filler := " \t\x00\"" + string(d.separator)
	if keepEmpty {
		filler = " "
	}
	var scratch []string
	for rest := d.text; rest != "" && len(d.starts) < limit; {
		if len(d.starts)%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		line, after, _ := strings.Cut(rest, "\n")
		if d.xvg && isXVGComment(line) {
			rest = after
			continue
		}
		if len(line) > maxColumns && d.width(line) > maxColumns {
			return errTooManyColumns
		}
		if strings.Contains(line, `"`) && !isCommentLine(line) {
			var beyond string
			scratch, beyond = split(scratch[:0], rest, d.separator) // A quoted field may span lines.
			if record := strings.TrimSuffix(rest[:len(rest)-len(beyond)], "\n"); len(record) > len(line) && !d.joinsRows(record, len(scratch)) {
				line, after = record, beyond
			}
		}
		if plain := line != "" && (isDigit(line[0]) || line[0] == '-'); plain || line == `""` || strings.TrimLeft(line, filler) != "" {
			d.marked = d.marked || !plain && startsWithMark(line)
			d.starts = append(d.starts, len(d.text)-len(rest))
			d.end = len(d.text) - len(after)
		} else if d.separator != blanks && strings.IndexByte(line, d.separator) >= 0 {
			d.bare = append(d.bare, len(d.text)-len(rest))
		}
		rest = after
	}
	return nil
}

// joinsRows reports whether a record of several lines is really so many rows, of which the first and the
// last each have a lone quote, as in "Weird Al and pipe 5". Each line is then a whole row by itself.
func (d *delimited) joinsRows(record string, fields int) bool {
	if d.version1 {
		return false
	}
	// The first row must hold numbers, unless it may be the header; then the second must.
	needsNumbers := d.len() > 0 || strings.Count(record, "\n") < 2
	width := 0
	var row []string
	for line := range strings.Lines(record) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		row, _ = split(row[:0], line, d.separator)
		numbers, _ := countKinds(row)
		if numbers == 0 && needsNumbers || len(row) != cmp.Or(width, len(row)) {
			return false
		}
		width, needsNumbers = len(row), numbers == 0 && width == 0
	}
	if d.len() > 0 {
		fields = len(d.fields(nil, d.len()-1))
	}
	return width > 1 && width == fields
}

// width counts the fields of a line without storing them, and without regard to quotes.
func (d *delimited) width(line string) int {
	if d.separator != blanks {
		return 1 + strings.Count(line, string(d.separator))
	}
	count := 0
	for range strings.FieldsSeq(line) {
		count++
	}
	return count
}

// split appends the trimmed fields of text's first record to dst, and returns the text after it.
// Unlike encoding/csv it allocates nothing, can start at any record, splits on blanks, and keeps a lone quote as text.
func split(dst []string, text string, separator byte) (fields []string, rest string) {
	other := separator
	if separator == blanks {
		other = '\t'
	}
	for i := 0; ; i++ {
		for i < len(text) && (text[i] == ' ' || text[i] == '\t' && separator != '\t') {
			i++
		}
		if separator == blanks && (i == len(text) || text[i] == '\n') {
			return dst, text[min(len(text), i+1):]
		}
		field, length := "", 0
		if i < len(text) && text[i] == '"' {
			field, length = unquote(text[i:], separator, other)
		}
		if length == 0 {
			for _, c := range []byte(text[i:]) {
				if c == separator || c == '\n' || c == other {
					break
				}
				length++
			}
			field = text[i : i+length]
		}
		if field != "" && (!isDigit(field[len(field)-1]) || field[0] <= ' ' || field[0] >= utf8.RuneSelf) {
			field = trim(field)
		}
		dst = append(dst, field)
		if i += length; i == len(text) || text[i] == '\n' {
			return dst, text[min(len(text), i+1):]
		}
	}
}

// unquote reads the quoted field that starts text. Its length is 0 if no
// closing quote ends a field, in which case the opening one is plain text.
func unquote(text string, separator, other byte) (field string, length int) {
	end, doubled := 1, false
	for {
		next := strings.IndexByte(text[end:], '"')
		if next < 0 {
			return "", 0
		}
		if end += next + 1; end == len(text) || text[end] != '"' {
			break
		}
		end, doubled = end+1, true
	}
	field = text[1 : end-1]
	for end < len(text) && text[end] == ' ' && separator != blanks {
		end++
	}
	if end < len(text) && text[end] != separator && text[end] != other && text[end] != '\n' {
		return "", 0
	}
	if doubled {
		field = strings.ReplaceAll(field, `""`, `"`)
	}
	return field, end
}

func trim(cell string) string { return strings.TrimSpace(strings.TrimRight(cell, "\x00")) }

func isDigit(c byte) bool { return c-'0' <= 9 }
