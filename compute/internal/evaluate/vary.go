package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
)

// thresholdFile is relative to the root of the repository.
const thresholdFile = "compute/internal/threshold/threshold.go"

// vary runs the program with some arguments twice: with one threshold a step lower, and a step higher.
// The thresholds are constants, so each run is a build in which an overlay replaces their file.
func vary(ctx context.Context, name string, arguments []string) error {
	const step = 1.5
	source, err := os.ReadFile(thresholdFile)
	if err != nil {
		return err
	}
	at := regexp.MustCompile(`(?m)^\t(` + regexp.QuoteMeta(name) + ` +=.*?)([0-9.]+)$`).FindSubmatchIndex(source)
	if at == nil {
		return fmt.Errorf("%s has no %s", thresholdFile, name)
	}
	before, number, after := source[:at[4]], string(source[at[4]:at[5]]), source[at[5]:]
	value, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "vary")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // The system clears its temporary files in time.
	for _, factor := range []float64{1 / step, step} {
		stepped := fmt.Appendf(nil, "%.2g", factor*value)
		fmt.Printf("\n%s%s\n", source[at[2]:at[3]], stepped)
		if err := runWith(ctx, folder, slices.Concat(before, stepped, after), arguments); err != nil {
			return err
		}
	}
	return nil
}

// runWith builds and runs the program with other thresholds, which it writes in a folder.
func runWith(ctx context.Context, folder string, thresholds []byte, arguments []string) error {
	replacement, overlay := filepath.Join(folder, "threshold.go"), filepath.Join(folder, "overlay.json")
	if err := os.WriteFile(replacement, thresholds, 0o600); err != nil {
		return err
	}
	replacements, err := json.Marshal(map[string]map[string]string{"Replace": {thresholdFile: replacement}})
	if err != nil {
		return err
	}
	if err := os.WriteFile(overlay, replacements, 0o600); err != nil {
		return err
	}
	run := exec.CommandContext(ctx, "go", append([]string{"run", "-overlay", overlay, "./compute/internal/evaluate"}, arguments...)...)
	run.Stdout, run.Stderr = os.Stdout, os.Stderr
	return run.Run()
}
