package e2e

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"caravan/internal/testenv"
)

var saveAPI = flag.Bool("save-api", false, "add today's exported names to testdata/released-api.txt")

const releasedAPI = "testdata/released-api.txt"

func TestReleasedGoNamesKeepTheirTypes(t *testing.T) {
	text, err := os.ReadFile(releasedAPI)
	testenv.Must(t, err)
	released, now := slices.Collect(strings.Lines(string(text))), exportedNames(t)
	for _, line := range released {
		if !slices.Contains(now, line) {
			t.Errorf("gone or changed: %s", line)
		}
	}
	if *saveAPI && !t.Failed() {
		slices.Sort(now)
		testenv.Must(t, os.WriteFile(releasedAPI, []byte(strings.Join(now, "")), 0o644))
	} else if len(released) == 0 {
		t.Error("no name is released")
	}
}

// exportedNames has a line for each thing that a user's program can rely on.
func exportedNames(t *testing.T) (lines []string) {
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		file, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(file)))
	})
	for _, name := range []string{"clickhouse", "consumers", "producers", "topics"} {
		pkg, err := compiled.Import("caravan/" + name)
		testenv.Must(t, err)
		for _, member := range pkg.Scope().Names() {
			if token.IsExported(member) {
				for _, fact := range describe(pkg.Scope().Lookup(member)) {
					lines = append(lines, name+"."+member+fact+"\n")
				}
			}
		}
	}
	return lines
}

func describe(object types.Object) (facts []string) {
	if constant, ok := object.(*types.Const); ok {
		return []string{" const " + typeText(object.Type()) + " = " + constant.Val().ExactString()}
	}
	if _, ok := object.(*types.TypeName); !ok {
		return []string{" " + typeText(object.Type())}
	}
	if types.Comparable(object.Type()) {
		facts = append(facts, " is comparable")
	}
	if structure, ok := object.Type().Underlying().(*types.Struct); ok {
		facts = append(facts, " struct")
		for field := range structure.Fields() {
			if field.Exported() {
				facts = append(facts, "."+field.Name()+" "+typeText(field.Type()))
			}
		}
	} else {
		facts = append(facts, " type "+typeText(object.Type().Underlying()))
	}
	for receiver, of := range map[string]types.Type{"value": object.Type(), "pointer": types.NewPointer(object.Type())} {
		for method := range types.NewMethodSet(of).Methods() {
			if method.Obj().Exported() {
				facts = append(facts, fmt.Sprintf(".%s on a %s: %s", method.Obj().Name(), receiver, typeText(method.Type())))
			}
		}
	}
	return facts
}

// typeText leaves out the names of parameters and the paths of packages, which can change unnoticed.
func typeText(of types.Type) string {
	if signature, ok := of.(*types.Signature); ok {
		unnamed := func(list *types.Tuple) *types.Tuple {
			var bare []*types.Var
			for v := range list.Variables() {
				bare = append(bare, types.NewParam(token.NoPos, nil, "", v.Type()))
			}
			return types.NewTuple(bare...)
		}
		of = types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
	}
	return types.TypeString(of, (*types.Package).Name)
}
