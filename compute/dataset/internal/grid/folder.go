package grid

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/disintegration/imaging"
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // Package imaging registers the other formats.

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
)

const (
	maxPixels   = 100_000_000 // One picture may have this many.
	longestSide = 128         // Pictures are scaled down to this, unless a size is given.
)

// pictureExtensions starts with the three that version 1 read.
var pictureExtensions = []string{".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".tif", ".tiff", ".bmp", ".webp", ".gif"}

func isPicture(name string) bool {
	return slices.Contains(pictureExtensions, strings.ToLower(path.Ext(name)))
}

// readFolder reads the 10x matrix in a folder, or else its pictures.
func readFolder(ctx context.Context, folder fs.FS, o Options) (*Grid, error) {
	if err := refuseZarr(folder); err != nil {
		return nil, err
	}
	extensions := pictureExtensions
	if o.Version1 {
		extensions = extensions[:3]
	}
	files, others, err := picturePaths(folder, extensions)
	if err != nil {
		return nil, err
	}
	if !o.Version1 {
		if g, err := readTenXAmong(ctx, folder, slices.Concat(others, files), o); g != nil || err != nil {
			return g, err
		}
	}
	switch {
	case files == nil && slices.ContainsFunc(others, func(name string) bool { return strings.EqualFold(path.Ext(name), ".parquet") }):
		return nil, errors.New("it is a folder of Parquet parts, which Unroll does not join; give one of them, or save the table as one file")
	case files == nil:
		return nil, errors.New("it is a folder with no 10x matrix, and no PNG, JPEG, TIFF, BMP, WebP or GIF pictures; give a data file, or a folder of pictures")
	case o.Transpose:
		return nil, errors.New("a folder of pictures cannot be transposed")
	}
	g, err := readPictures(ctx, folder, files, o.Image)
	if err == nil && others != nil {
		g.Notes = append(g.Notes, advice.Notef("Skipped %s that Unroll does not read as pictures: %s.", advice.Count(len(others), "file"), List(others, 10)))
	}
	return g, err
}

// readPictures makes a row of each picture, scaled to a size unless that is zero. Pixels run
// from 0 to 1, with red, green and blue for each if any picture has colour.
func readPictures(ctx context.Context, folder fs.FS, files []string, size image.Point) (*Grid, error) {
	sizes := make([]image.Point, len(files))
	err := eachPicture(ctx, "measuring pictures", folder, files, func(i int, r io.Reader) error {
		config, _, err := image.DecodeConfig(r)
		if sizes[i] = image.Pt(config.Width, config.Height); int64(config.Width)*int64(config.Height) > maxPixels {
			return errors.New("more than the limit of 100,000,000 pixels")
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	largest := int64(0)
	for _, s := range sizes {
		largest = max(largest, int64(s.X)*int64(s.Y))
	}
	if err := reserve(32 * largest); err != nil {
		return nil, err
	}
	if size == (image.Point{}) {
		// Only decoding tells which way up a picture stands.
		err = eachPicture(ctx, "measuring pictures", folder, files[commonest(sizes):][:1], func(_ int, r io.Reader) error {
			picture, err := upright(r)
			if err == nil {
				size = reduced(picture.Bounds().Size())
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	pixels := int64(size.X) * int64(size.Y)
	if pixels > maxColumns {
		return nil, errTooManyColumns
	}
	if err := reserve(12*pixels*int64(len(files)) + 32*largest); err != nil {
		return nil, err
	}
	pictures := make([]*image.RGBA64, len(files))
	frames := make([]int, len(files))
	err = eachPicture(ctx, "reading pictures", folder, files, func(i int, r io.Reader) error {
		data, err := io.ReadAll(r)
		if err != nil {
			return err
		}
		frames[i] = countFrames(data)
		picture, err := upright(bytes.NewReader(data))
		if err == nil {
			pictures[i], sizes[i] = onWhite(picture, size), picture.Bounds().Size()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	g, err := flatten(pictures)
	if err != nil {
		return nil, err
	}
	g.Image, g.Pictures, g.Labels = size, true, pictureLabels(files)
	if slices.ContainsFunc(sizes, func(s image.Point) bool { return s != size }) {
		g.Notes = append(g.Notes, advice.Notef("Scaled the pictures to %d × %d.", size.X, size.Y).Or(advice.Choose("Set the size", "image")))
	}
	var stacks []string
	for i, n := range frames {
		if n > 1 {
			stacks = append(stacks, fmt.Sprintf("%s (of %d)", files[i], n))
		}
	}
	if stacks != nil {
		g.Notes = append(g.Notes, advice.Notef("Read only the first page or frame of %s: %s. Save each as a file to make it a row.", advice.Count(len(stacks), "file"), List(stacks, 10)))
	}
	return g, nil
}

// pictureLabels gives each picture's path and, if any has one, its subfolder.
func pictureLabels(files []string) []Column {
	folders := make([]string, len(files))
	for i, file := range files {
		folders[i] = strings.TrimSuffix(path.Dir(file), ".")
	}
	labels := []Column{{Name: "file", Text: files}}
	if slices.Max(folders) != "" {
		labels = append(labels, Column{Name: "label", Text: folders})
	}
	return labels
}

// picturePaths lists the files below a folder that have one of some extensions, and those that do not, less the hidden ones.
// It follows links to folders only at the top, where they cannot loop.
func picturePaths(folder fs.FS, extensions []string) (files, skipped []string, err error) {
	var visit fs.WalkDirFunc
	visit = func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name != "." && isHidden(name):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && slices.Contains(extensions, strings.ToLower(path.Ext(name))):
			files = append(files, name)
		case entry.Type() == fs.ModeSymlink && path.Dir(name) == ".":
			return fs.WalkDir(folder, name, visit)
		case !entry.IsDir():
			skipped = append(skipped, name)
		}
		return nil
	}
	err = fs.WalkDir(folder, ".", visit)
	return files, skipped, err
}

// eachPicture visits the files in parallel, and reports the first that fails.
func eachPicture(ctx context.Context, what string, folder fs.FS, files []string, visit func(i int, r io.Reader) error) error {
	failures := make([]error, len(files))
	stage := progress.Start(ctx, what, len(files))
	err := parallel.For(ctx, len(files), 1, func(i, _ int) {
		f, err := folder.Open(files[i])
		if err == nil {
			defer f.Close()
			err = visit(i, bufio.NewReader(f))
		}
		if err != nil {
			failures[i] = fmt.Errorf("the picture %q cannot be read (%v); replace or remove it", files[i], err) //nolint:errorlint // not a fault of the folder's own path
		}
		stage.Add(1)
	})
	return cmp.Or(err, cmp.Or(failures...))
}

// upright decodes a picture, turned as its EXIF data says.
func upright(r io.Reader) (image.Image, error) {
	return imaging.Decode(r, imaging.AutoOrientation(true))
}

// commonest finds a picture of the most frequent size.
func commonest(sizes []image.Point) (best int) {
	counts := map[image.Point]int{}
	for i, size := range sizes {
		if counts[size]++; counts[size] > counts[sizes[best]] {
			best = i
		}
	}
	return best
}

func reduced(size image.Point) image.Point {
	if side := max(size.X, size.Y); side > longestSide {
		size = size.Mul(longestSide).Div(side)
	}
	return image.Pt(max(1, size.X), max(1, size.Y))
}

// onWhite scales a picture and fills in what is transparent.
func onWhite(picture image.Image, size image.Point) *image.RGBA64 {
	canvas := image.NewRGBA64(image.Rectangle{Max: size})
	draw.Draw(canvas, canvas.Rect, image.White, image.Point{}, draw.Src)
	if bounds := picture.Bounds(); bounds.Size() == size {
		draw.Draw(canvas, canvas.Rect, picture, bounds.Min, draw.Over)
	} else {
		draw.BiLinear.Scale(canvas, canvas.Rect, picture, bounds, draw.Over, nil)
	}
	return canvas
}

func flatten(pictures []*image.RGBA64) (*Grid, error) {
	channels := 1
	if slices.ContainsFunc(pictures, hasColor) {
		channels = 3
	}
	g, err := allocate(len(pictures), channels*len(pictures[0].Pix)/8)
	if err != nil {
		return nil, err
	}
	g.Values = g.Values[:0]
	for _, picture := range pictures {
		for pixel := range slices.Chunk(picture.Pix, 8) {
			for c := range channels {
				g.Values = append(g.Values, float64(int(pixel[2*c])<<8|int(pixel[2*c+1]))/0xffff)
			}
		}
	}
	return g, nil
}

func hasColor(picture *image.RGBA64) bool {
	for pixel := range slices.Chunk(picture.Pix, 8) {
		if pixel[0] != pixel[2] || pixel[0] != pixel[4] {
			return true
		}
	}
	return false
}
