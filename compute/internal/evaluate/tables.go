package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/unroll-app/unroll/compute/dataset"
)

// readTables reads a folder's tables as the program would. The first half by name is held out.
func readTables(ctx context.Context, folder string) (fitted, heldOut []*dataset.Dataset, err error) {
	if folder == "" {
		return nil, nil, nil
	}
	files, err := os.ReadDir(folder)
	if err != nil {
		return nil, nil, err
	}
	var tables []*dataset.Dataset
	for _, file := range files {
		d, err := dataset.Read(ctx, filepath.Join(folder, file.Name()), dataset.ReadOptions{})
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", file.Name(), err)
		}
		tables = append(tables, d)
	}
	return tables[len(tables)/2:], tables[:len(tables)/2], nil
}
