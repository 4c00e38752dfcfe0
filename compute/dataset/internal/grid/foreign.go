package grid

import (
	"encoding/binary"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gabriel-vasile/mimetype"

	"github.com/unroll-app/unroll/compute/internal/advice"
)

// signature tells a format by the start of a file, whose bytes it sees as Latin-1 letters.
type signature struct {
	name    string
	pattern *regexp.Regexp
}

// scientific lists formats that mimetype does not know. Most are text, whose numbers could pass for a table.
var scientific = sync.OnceValue(func() (all []signature) {
	for _, s := range [][2]string{
		{"an HTML page", `(?i)\A\s*<(!doctype html|html|table)[\s>]`},
		{"an OFF mesh", `\A(#.*\n)*(ST)?C?N?OFF\s+\d+ \d+ \d+`},
		{"an STL mesh", `\Asolid.*\n\s*facet normal`},
		{"a VTK file", `\A# vtk DataFile`},
		{"a Gmsh mesh", `\A\$MeshFormat`},
		{"a PCD point cloud", `(?m)^FIELDS .*\nSIZE `},
		{"a LAS point cloud", `\ALASF[\x00-\x1f]`},
		{"an ARFF file", `(?im)^@relation\s`},
		{"a LIBSVM file", `(?m)^[-+.,\de]+( qid:\d+)?( \d+:[-+.\de]+)*( \d+:(-?\d|-?\d*\.\d+|\d{3,})){2}( \d+:[-+.\de]+)* *\r?$`},
		{"a Pajek network", `(?im)^\*vertices \d`},
		{"a GML graph", `(?m)^graph\s+\[\s`},
		{"a PDB structure", `(?m)\AHEADER {4}.*\d\d-[A-Z]{3}-\d\d|^(ATOM  |HETATM)[ \d]{5} .{18}[ \d-]{4}\.\d{3}`},
		{"a CIF structure", `\Adata_\S+\s+(#.*\s+)*(_|loop_)`},
		{"a Molfile or an SDF file", `(?m)^[ \d]{6}.* V[23]000\r?$`},
		{"a LAMMPS dump", `\AITEM: TIME`},
		{"a VCF file of variants", `\A##fileformat=VCF`},
		{"a FASTA file", `\A>.*\n[A-Za-z*-]{10,}\r?\n`},
		{"an FCS file", `\AFCS\d\.\d {4}`},
		{"a NetCDF file", `\ACDF[\x01\x02\x05]`},
		{"a NIfTI image", `(?s)\A(.{344}n[+i]1|.{4}n[+i]2)\x00`},
		{"an R data file", `\A(RD[XA][23]\n|X\n\x00\x00\x00[\x02\x03])`},
		{"an Octave text file", `(?m)\A# Created by Octave(?s:.*)^# type: (sparse|cell|.*struct)`},
		{"a Python pickle", `\A\x80([\x02\x03][c}\](]|[\x04\x05]\x95)|\Ac[\w.]+\n\w+\n(p0\n|q\x00)`},
		{"a Stata file", `\A(<stata_dta>|[\x6e-\x73][\x01\x02]\x01\x00)`},
		{"a MATLAB file of version 4", `(?s)\A([\x00-\x34]\x00\x00\x00.{8}[\x00\x01]\x00\x00\x00[\x02-\x40]\x00\x00\x00|\x00\x00[\x03\x04].{9}\x00\x00\x00[\x00\x01]\x00\x00\x00[\x02-\x40])[A-Za-z]\w*\x00`},
		{"an Arrow stream", `(?s)\A\xff{4}.{3}\x00[\x04-\x20]\x00\x00\x00`},
		{"an ORC file", `\AORC[\x00-\x1f]`},
		{"an SPSS file", `\A\$FL[23]@`},
		{"a SAS file", `\A(\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7})`},
	} {
		all = append(all, signature{s[0], regexp.MustCompile(s[1])})
	}
	return all
})

// refuseForeign names the format of a file that Unroll does not read. It returns nil for text that may be a table.
func refuseForeign(in input) error {
	head, saveAsTable := in.head, advice.Remedy{Label: "Save the data as CSV in UTF-8, xlsx or .npy"}
	letters := make([]rune, len(head))
	for i, b := range head {
		letters[i] = rune(b)
	}
	start := string(letters)
	for _, s := range scientific() {
		if s.pattern.MatchString(start) {
			return advice.BadData.Errorf("it is %s, which Unroll does not read", s.name).Try(saveAsTable)
		}
	}
	format := mimetype.Detect(head)
	switch {
	case isText(head) && !isDocument(format):
		return nil
	case strings.HasPrefix(format.String(), "image/") && !format.Is("image/svg+xml"):
		return advice.BadData.Errorf("it is a single %s picture", formatName(format)).Try(advice.Remedy{Label: "Give the folder that holds the pictures"})
	case strings.HasPrefix(string(head), "\xd0\xcf\x11\xe0"):
		return advice.BadData.Errorf("it is an old or password-protected Excel file").Try(advice.Remedy{Label: "Save it as plain .xlsx or CSV"})
	case isBinarySTL(in):
		return advice.BadData.Errorf("it is an STL mesh, which Unroll does not read").Try(advice.Remedy{Label: "Save it as PLY or OBJ"})
	case slices.Contains([]string{".xz", ".bz2", ".zst", ".lz4", ".lz", ".7z", ".rar", ".tar"}, format.Extension()):
		return advice.BadData.Errorf("it is packed in the %s format, which Unroll does not read", formatName(format)).Try(advice.Remedy{Label: "Unpack it"})
	case format.Extension() == "" || format.Is("text/plain"):
		return advice.BadData.Errorf("it is in no format that Unroll reads").Try(saveAsTable)
	}
	return advice.BadData.Errorf("it is in the %s format, which Unroll does not read", formatName(format)).Try(saveAsTable)
}

// refuseZarr names a folder or an archive that is a Zarr store, whose chunks could pass for files of data.
func refuseZarr(folder fs.FS) error {
	for _, marker := range []string{"zarr.json", ".zgroup", ".zarray"} {
		if _, err := fs.Stat(folder, marker); err == nil {
			return advice.BadData.Errorf("it is a Zarr store, which Unroll does not read").Try(advice.Remedy{Label: "Save the data as .h5ad or .npy"})
		}
	}
	return nil
}

// isBinarySTL tells a format with no signature by its length: a title, a count, and so many triangles.
func isBinarySTL(in input) bool {
	const title, count, triangle = 80, 4, 50
	return len(in.head) >= title+count && in.size == title+count+triangle*int64(binary.LittleEndian.Uint32(in.head[title:]))
}

// isDocument reports whether a format of text is surely no table. Other matches
// mean little, since a header such as "MZ,intensity" starts as a program does.
func isDocument(format *mimetype.MIME) bool {
	documents := []string{".json", ".ndjson", ".xml", ".svg", ".rtf", ".pdf", ".ps", ".fits", ".pbm", ".pgm", ".ppm"}
	return format != nil && (slices.Contains(documents, format.Extension()) || isDocument(format.Parent()))
}

func formatName(format *mimetype.MIME) string {
	return strings.ToUpper(strings.TrimPrefix(format.Extension(), "."))
}
