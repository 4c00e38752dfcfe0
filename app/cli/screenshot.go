package cli

import (
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unroll-app/unroll/app/flags"
	"github.com/unroll-app/unroll/app/workspace"
)

func (p *program) screenshotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "screenshot [FILE | --dataset NAME | --example NAME] -o SHOT.png",
		Short: "Write the window's picture as PNG, with no display",
		Long:  "Write the window's picture as PNG, once all its embeddings are done. It needs no display.\n\n" + examplesHelp(),
		Example: `  unroll screenshot --dataset noise --level 0.5 -o noise.png
  unroll screenshot table.csv --methods pca,isomap --color species --theme light -o table.png
  unroll screenshot --example chu-digits --size 2400x1500 -o digits.png`,
		Args: atMostOneFile,
	}
	out := cmd.Flags().StringP("output", "o", "", "write the PNG to `FILE`")
	pixels := flags.Size{X: 1600, Y: 1000}
	cmd.Flags().Var(&pixels, "size", "the picture's width and height in pixels")
	view := viewFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		launch, err := view.launch(args)
		if err != nil {
			return err
		}
		switch extension := strings.ToLower(filepath.Ext(*out)); {
		case p.Screenshot == nil:
			return errNoWindow
		case *out == "":
			return errors.New("name the picture's file with -o, as in -o shot.png")
		case extension != "" && extension != ".png":
			return fmt.Errorf("a screenshot is a PNG, not %s: end the name in .png", extension)
		}
		if err := checkOutputs(view.files(), *out); err != nil {
			return err
		}
		if launch.Processor, err = p.processor(*view.policy); err != nil {
			return err
		}
		defer launch.Processor.Close()
		picture, err := p.Screenshot(cmd.Context(), launch, image.Point(pixels))
		if err != nil {
			return err
		}
		return p.write(cmd.Context(), *out, func(w io.Writer) error { return png.Encode(w, picture) })
	}
	return cmd
}

func examplesHelp() string {
	var b strings.Builder
	b.WriteString("Views for --example:")
	for _, e := range workspace.Examples() {
		fmt.Fprintf(&b, "\n  %-16s %s", e.Name, e.Title)
	}
	return b.String()
}
