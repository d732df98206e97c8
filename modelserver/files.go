// Package modelserver carries the Python server for Hugging Face models inside the binary.
package modelserver

import "embed"

// Files is the Python package caravan_models and its requirements.txt.
//
//go:embed requirements.txt installer/requirements.txt caravan_models/*.py
var Files embed.FS
