package wikipedia

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"go.etcd.io/bbolt"

	"caravan/internal/base/digest"
)

// journal keeps what was fetched, so that an interrupted run asks for none of it again.
type journal struct{ *bbolt.DB }

var bucket = []byte("fetched")

func openJournal(path string) (*journal, error) {
	db, err := bbolt.Open(path, 0o644, &bbolt.Options{Timeout: time.Second})
	if err != nil {
		return nil, fmt.Errorf("%s is in use by another run, or damaged: %w", path, err)
	}
	return &journal{db}, db.Update(func(tx *bbolt.Tx) error {
		_, err := tx.CreateBucketIfNotExists(bucket)
		return err
	})
}

// discard removes the journal, so that the next run sees the wiki as it then is.
func (j *journal) discard() error { return errors.Join(os.Remove(j.Path()), j.Close()) }

// remember returns what fetch gave for this key, and calls it only if it has not yet succeeded.
func remember[T any](j *journal, key string, fetch func() (T, error)) (value T, err error) {
	id, known := []byte(digest.Of(key)), false
	err = j.View(func(tx *bbolt.Tx) error {
		saved := tx.Bucket(bucket).Get(id)
		if known = saved != nil; known {
			return json.Unmarshal(saved, &value)
		}
		return nil
	})
	if known || err != nil {
		return value, err
	}
	if value, err = fetch(); err != nil {
		return value, err
	}
	saved, err := json.Marshal(value)
	if err != nil {
		return value, err
	}
	return value, j.Update(func(tx *bbolt.Tx) error { return tx.Bucket(bucket).Put(id, saved) })
}
