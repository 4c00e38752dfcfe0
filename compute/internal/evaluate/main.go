// Evaluate scores the engine's heuristics on families of shapes and on a folder
// of tables, and fits their constants. Whole families and half of the tables
// are held out of every fit.
//
//	go run ./compute/internal/evaluate [-seeds N] [-tables FOLDER] [-vary NAME] COMMAND
package main

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strconv"
)

// settings are what every command is told.
type settings struct {
	seeds  int    // Each shape is sampled so many times.
	tables string // It names a folder, or is empty.
	only   string // Only the shapes whose names contain it are taken.
	// each asks for a line on every picture, and fitted leaves out what is held out.
	each, fitted bool
}

// commands print their results as Markdown tables.
var commands = map[string]func(context.Context, settings) error{
	"repair":     scoreRepair,
	"fit-repair": fitRepair,
	"findings":   scoreFindings,
	"islands":    scoreIslands,
	"sizes":      scoreSizes,
	"verdict":    scoreVerdict,
}

func main() {
	var s settings
	flag.IntVar(&s.seeds, "seeds", 10, "samples of each shape")
	flag.StringVar(&s.tables, "tables", "", "a `folder` of tables; the first half by name is held out")
	flag.StringVar(&s.only, "only", "", "take only the shapes with this `text` in their names")
	flag.BoolVar(&s.each, "each", false, "with findings, print a line for every picture")
	flag.BoolVar(&s.fitted, "fitted", false, "leave out what is held out, as one must while changing a rule")
	varied := flag.String("vary", "", "run the command on the fitted data, with the threshold of this `name` a step down and a step up")
	flag.Parse()
	command := commands[flag.Arg(0)]
	if command == nil || flag.NArg() != 1 || s.seeds < 1 {
		fmt.Fprintln(os.Stderr, "Usage: evaluate [flags] COMMAND, which is one of", slices.Sorted(maps.Keys(commands)))
		flag.PrintDefaults()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if *varied == "" {
		err = command(ctx, s)
	} else {
		err = vary(ctx, *varied, []string{"-fitted", "-seeds", strconv.Itoa(s.seeds), "-tables", s.tables, "-only", s.only, flag.Arg(0)})
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "evaluate:", err)
		os.Exit(1)
	}
}
