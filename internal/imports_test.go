package internal_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// folders lists the folders from the top down. Code in one may import only itself and those after it.
var folders = []string{
	// Programs, and what tests share.
	"cmd", "bench", "e2e", "internal/testenv",
	// What people see.
	"internal/present",
	// The commands' work.
	"internal/study", "internal/bundle", "internal/status", "internal/training", "internal/probing", "internal/counting", "internal/loading",
	"internal/services", "internal/config",
	// The two ends.
	"producers", "consumers",
	// The steps of the two ends.
	"internal/subscription", "internal/probe", "internal/evidence", "internal/cutting",
	// Where they meet.
	"topics", "clickhouse",
	// The parts, which know neither Kafka nor ClickHouse.
	"internal/regression", "internal/batch", "internal/model", "modelserver", "internal/task", "internal/matcher", "internal/corpus", "internal/benchmark", "internal/language",
	"internal/base",
}

func TestImportsPointOneWay(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f",
		`{{if .GoFiles}}{{.ImportPath}} {{join .Imports " "}}{{end}}`, "caravan/...").Output()
	if err != nil {
		t.Fatal("go list:", err)
	}
	for line := range strings.Lines(string(listing)) {
		pkg, imports, _ := strings.Cut(strings.TrimSpace(line), " ")
		from := placeOf(pkg)
		if from < 0 {
			t.Errorf("%s is in none of the folders that this test lists: give it a place", pkg)
			continue
		}
		for imported := range strings.FieldsSeq(imports) {
			switch to := placeOf(imported); {
			case to < 0:
			case to < from:
				t.Errorf("%s imports %s, which is above it", pkg, imported)
			case folders[from] == "producers" && folders[to] == "consumers":
				t.Errorf("%s imports %s, but the two ends meet only in topics and the store", pkg, imported)
			}
		}
	}
}

// placeOf returns the index of a package's folder, or -1.
func placeOf(pkg string) int {
	return slices.IndexFunc(folders, func(folder string) bool { return strings.HasPrefix(pkg+"/", "caravan/"+folder+"/") })
}
