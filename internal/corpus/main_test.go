package corpus

import (
	"os"
	"strings"
	"testing"
)

// TestMain keeps the credentials of whoever runs the tests out of them.
func TestMain(m *testing.M) {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "HF_") || strings.HasPrefix(name, "HUGGING_FACE_") || strings.HasPrefix(name, "AWS_") || name == "XDG_CACHE_HOME" {
			os.Unsetenv(name)
		}
	}
	os.Setenv("HOME", os.DevNull)
	os.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	m.Run()
}
