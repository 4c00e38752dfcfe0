package cli

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestAStudyOfAFileAgreesWithEmbedAndResumesOnlyOnThatData(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	table, random := "a,b,c,species\n", rand.New(rand.NewPCG(1, 1))
	for range 150 {
		u, v := 3*random.Float64(), 2*random.Float64()
		table += fmt.Sprintf("%g,%g,%g,%s\n", 2*math.Sin(u/2), v, 2*math.Cos(u/2), map[bool]string{true: "left", false: "right"}[u < 1.5])
	}
	write := func(name, text string) {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	command := func(line string) (status int, output string) {
		var out strings.Builder
		return run(t.Context(), Platform{}, strings.Fields(line), &out, &out), out.String()
	}
	write("<b>.csv", table)
	const flags = " -o out --variants noise,k --methods isomap,pca --trials 2"
	status, said := command("study <b>.csv" + flags)
	if status != 0 || !strings.Contains(said, "Isomap gives the same picture for k from") && !strings.Contains(said, "Isomap gives the same picture throughout, for k") ||
		!strings.Contains(said, "PCA gives the same picture for noise from 0 to") || strings.Contains(said, "PCA gives the same picture throughout, for k") {
		t.Fatalf("status %d:\n%s", status, said)
	}

	want := 0.0
	for _, seed := range []string{"2", "3"} {
		_, report := command("embed <b>.csv -q -o embedding.csv --report - --method pca --vary noise --level 1 --seed " + seed)
		_, rest, _ := strings.Cut(report, `"neighbors_kept": `)
		kept, _ := strconv.ParseFloat(rest[:max(0, strings.Index(rest, ","))], 64)
		want += kept / 2
	}
	results, _ := os.ReadFile(filepath.Join("out", "results.csv"))
	rows, _ := csv.NewReader(strings.NewReader(string(results))).ReadAll()
	means := map[string]float64{}
	for _, row := range rows[1:] {
		means[strings.Join(row[:4], " ")], _ = strconv.ParseFloat(row[5], 64)
	}
	if got := means["noise 1 pca neighbors_kept"]; math.Abs(got-want) > 1e-12 || math.Abs(means["noise 0 isomap agreement"]-1) > 1e-9 || len(means) != (6+10)*2*3 {
		t.Errorf("PCA keeps %g at noise 1, want %g, among %d results:\n%s", got, want, len(means), results)
	}
	if page, _ := os.ReadFile(filepath.Join("out", "report.html")); !strings.Contains(string(page), "&lt;b&gt;.csv") || strings.Contains(string(page), "<b>") {
		t.Error("the page does not show the file's name as text")
	}

	write("moved.csv", table)
	if err := os.Remove(filepath.Join("out", "records", "k", "level-8-trial-2.json")); err != nil {
		t.Fatal(err)
	}
	status, said = command("study moved.csv" + flags)
	if again, _ := os.ReadFile(filepath.Join("out", "results.csv")); status != 0 || string(again) != string(results) || strings.Count(said, "Finished") != 1 {
		t.Errorf("resuming gave other results, or did more than the missing trial:\n%s", said)
	}
	write("moved.csv", table+"1,1,1,left\n")
	if status, said := command("study moved.csv" + flags); status == 0 || !strings.Contains(said, "other data") {
		t.Errorf("a changed file gave status %d:\n%s", status, said)
	}
}
