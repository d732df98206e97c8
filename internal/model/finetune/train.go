package finetune

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"caravan/internal/base/digest"
	"caravan/internal/base/filelock"
	"caravan/internal/base/progress"
	"caravan/internal/model/localmodel"
)

// Recipe is all that decides a training.
type Recipe struct {
	Base          string    `json:"base"`
	Task          string    `json:"task"`
	Epochs        int       `json:"epochs"`
	LearningRates []float64 `json:"learning_rates"`
	BatchSize     int       `json:"batch_size"`
	Seed          int64     `json:"seed"`
	Swap          bool      `json:"swap,omitempty"`
	DataDigest    string    `json:"data_digest"`
}

// PaperRecipe is appendix B.4. The paper gives no batch size.
func PaperRecipe() Recipe {
	return Recipe{Epochs: 5, LearningRates: []float64{1e-5, 1e-6, 1e-7}, BatchSize: 16}
}

// Trial is the model after one epoch at one learning rate.
type Trial struct {
	LearningRate float64 `json:"learning_rate"`
	Epoch        uint32  `json:"epoch"`
	F1           float64 `json:"f1"` // On the validation split.
}

// Result is finetune.json in a finished folder.
type Result struct {
	Recipe    Recipe    `json:"recipe"`
	Sentences [3]uint64 `json:"sentences"`
	Best      Trial     `json:"best"`
	TestF1    float64   `json:"test_f1"`
}

const (
	resultFile = "finetune.json"
	workFolder = "training"
	recipeFile = workFolder + "/recipe.json"
)

// Train trains a model into folder. It goes on with a training of the same recipe and
// data that was interrupted there, and returns the result of one that finished.
func Train(ctx context.Context, folder string, recipe Recipe, splits Splits, environment func() (localmodel.Environment, error)) (Result, error) {
	files := map[string][]byte{"seen.json": mustJSON(splits.seen())}
	result := Result{Recipe: recipe}
	for i, split := range splits {
		var lines []byte
		for _, one := range split {
			lines = append(lines, mustJSON(one)...)
		}
		files[workFolder+"/"+splitNames[i]+".jsonl"], result.Sentences[i] = lines, uint64(len(split))
		result.Recipe.DataDigest = digest.Of(result.Recipe.DataDigest, string(lines))
	}
	if finished, err := claim(folder, &result); finished || err != nil {
		return result, err
	}
	lock, err := filelock.Try(filepath.Join(folder, recipeFile), filelock.Exclusive)
	if lock == nil {
		return result, errors.Join(err, fmt.Errorf("another training is running in %s", folder))
	}
	defer lock.Close()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o644); err != nil {
			return result, err
		}
	}
	env, err := environment()
	if err == nil {
		err = follow(ctx, env, folder, &result)
	}
	if err != nil {
		// With nothing to resume, a mistyped model need not block the folder.
		if _, noCheckpoint := os.Stat(filepath.Join(folder, workFolder, "checkpoint.pt")); noCheckpoint != nil {
			err = errors.Join(err, os.Remove(filepath.Join(folder, "seen.json")), os.RemoveAll(filepath.Join(folder, workFolder)))
		}
		return result, err
	}
	if err := renameio.WriteFile(filepath.Join(folder, resultFile), mustJSON(result), 0o644); err != nil {
		return result, err
	}
	return result, os.RemoveAll(filepath.Join(folder, workFolder))
}

// claim checks that the folder is empty or holds this very training.
func claim(folder string, result *Result) (finished bool, err error) {
	wanted, taken := mustJSON(result.Recipe), fmt.Errorf("%s holds something other than this training; choose another --out, or remove it", folder)
	if saved, err := os.ReadFile(filepath.Join(folder, resultFile)); err == nil {
		if json.Unmarshal(saved, result) != nil || !bytes.Equal(mustJSON(result.Recipe), wanted) {
			return false, taken
		}
		return true, nil
	}
	if saved, err := os.ReadFile(filepath.Join(folder, recipeFile)); err == nil {
		if !bytes.Equal(saved, wanted) {
			return false, taken
		}
		slog.Info("going on from the last checkpoint", "folder", folder)
		return false, nil
	}
	if entries, err := os.ReadDir(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	} else if len(entries) > 0 {
		return false, taken
	}
	if err := os.MkdirAll(filepath.Join(folder, workFolder), 0o755); err != nil {
		return false, err
	}
	return false, renameio.WriteFile(filepath.Join(folder, recipeFile), wanted, 0o644)
}

func follow(ctx context.Context, env localmodel.Environment, folder string, result *Result) error {
	bar := progress.Start("training", "steps")
	defer bar.Stop()
	err := env.Run(ctx, func(line []byte) {
		var report struct {
			Step, Steps int64
			Trial, Best *Trial
			TestF1      float64 `json:"test_f1"`
		}
		switch {
		case json.Unmarshal(line, &report) != nil:
		case report.Steps > 0:
			if bar.Total.Swap(report.Steps) == 0 {
				bar.Skipped.Store(report.Step - 1)
			}
			bar.Done.Store(report.Step)
		case report.Trial != nil:
			slog.Info(fmt.Sprintf("learning rate %g, epoch %d: validation F1 %.2f", report.Trial.LearningRate, report.Trial.Epoch, report.Trial.F1))
		case report.Best != nil:
			result.Best, result.TestF1 = *report.Best, report.TestF1
		}
	}, "caravan_models.finetune", folder)
	if err == nil && result.Best.Epoch == 0 {
		return errors.New("the training ended without a result")
	}
	return err
}

func mustJSON(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // Only strings and finite numbers come here.
	}
	return append(text, '\n')
}

// SeedFolder is where one of several seeds is trained. The gaps view knows the taggers of one recipe by such names.
func SeedFolder(folder string, seed int64) string {
	return filepath.Join(folder, fmt.Sprint("seed-", seed))
}

// SeedFolders returns the names of those in a folder whose training has finished.
func SeedFolders(folder string) (names []string) {
	found, _ := fs.Glob(os.DirFS(folder), "seed-*/"+resultFile)
	for _, path := range found {
		names = append(names, filepath.Dir(path))
	}
	return names
}
