package batch

import (
	"encoding/json"
	"os"
)

// Spool keeps the best result of each request. The results lie in a temporary file, since a study has millions.
type Spool struct {
	file   *os.File
	size   int64
	places map[string]place // By the request's key.
}

type place struct {
	offset int64
	length int32
	merit  int32
}

// NewSpool returns an empty one.
func NewSpool() (*Spool, error) {
	file, err := os.CreateTemp("", "caravan-batch-")
	if err != nil {
		return nil, err
	}
	return &Spool{file: file, places: map[string]place{}}, os.Remove(file.Name()) // It lasts while it is open.
}

// Close frees the file.
func (s *Spool) Close() { s.file.Close() }

// Add keeps a result unless its request has a better one. A response beats an error, then more tokens beat fewer, and then the first stands.
func (s *Spool) Add(id ID, r Result) error {
	merit := int32(id.Tokens)
	if r.Failure() != "" {
		merit = -1
	}
	if kept, ok := s.places[id.Request]; ok && kept.merit >= merit {
		return nil
	}
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	s.places[id.Request] = place{s.size, int32(len(line)), merit}
	s.size += int64(len(line))
	_, err = s.file.Write(line)
	return err
}

// Get returns the result of a request, or nil.
func (s *Spool) Get(request string) (ID, *Result, error) {
	p, ok := s.places[request]
	if !ok {
		return ID{}, nil, nil
	}
	line, r := make([]byte, p.length), new(Result)
	if _, err := s.file.ReadAt(line, p.offset); err != nil {
		return ID{}, nil, err
	}
	if err := json.Unmarshal(line, r); err != nil {
		return ID{}, nil, err
	}
	id, err := ParseID(r.CustomID)
	return id, r, err
}
