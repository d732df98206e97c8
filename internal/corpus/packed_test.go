package corpus

import (
	"archive/tar"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"

	"caravan/internal/testenv"
)

const (
	twoLines = "Paris is far\nfrom Rome\n"
	// What the bzip2 command makes of twoLines. Go has no writer.
	twoLinesBzip2 = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x3c\xf3\xfd\xb0\x00\x00\x02\xd3\x80\x00\x10\x40\x00\x50\x00\x23\x22\x98\x00\x20\x00\x21\xa9\xa6\x6a\x36\x9a\x10\x34\x0d\x03\x89\x8a\x2b\xe6\x6a\x3c\xc4\x2c\x16\xc6\x8b\xb9\x22\x9c\x28\x48\x1e\x79\xfe\xd8\x00"
)

func TestXZAndBzip2AreRead(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, "a.txt.bz2", twoLinesBzip2+twoLinesBzip2)
	testenv.Write(t, dir, "b.TXT.XZ", testenv.XZ(t, twoLines+twoLines))
	testenv.Write(t, dir, "c.txt", twoLinesBzip2+twoLinesBzip2)
	sources, err := Expand(t.Context(), []string{dir}, "en", Hub{})
	if len(sources) != 3 {
		t.Errorf("found %v, %v", sources, err)
	}
	for _, source := range sources {
		if got, _, err := readAll(t, source, Options{}); err != nil || got != twoLines+twoLines {
			t.Errorf("%s: got %q, %v", source.Name, got, err)
		}
	}
	if got, _, err := readFile(t, "a.txt", "BZh9 is a word\n", Options{}); err != nil || got != "BZh9 is a word\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAFileThatIsNotItsDataSaysWhatItIs(t *testing.T) {
	var archive strings.Builder
	w := tar.NewWriter(&archive)
	testenv.Must(t, w.AddFS(os.DirFS(testenv.Root()+"/examples")))
	for _, c := range [][3]string{
		{"part1.txt", testenv.LFSPointer, "Git LFS pointer"},
		{"part2.txt.gz", testenv.LFSPointer, "Git LFS pointer"},
		{"a.parquet", strings.ReplaceAll(testenv.LFSPointer, "\n", "\r\n"), "Git LFS pointer"},
		{"a.txt.gz", testenv.Gzip(t, testenv.LFSPointer), "Git LFS pointer"},
		{"a.txt", "/annex/objects/SHA256E-s31390--f50d7ac4.txt\n", "git-annex pointer"},
		{"a.txt.gz", "<html>Sign in</html>\n", `says gzip, but it is not compressed, and starts with "<html>`},
		{"a.txt.ZST", twoLines, "says zstd"},
		{"a.txt.xz", twoLines, "says xz"},
		{"a.txt.bz2", "", "empty"},
		{"a.txt.gz", testenv.Zstd(t, twoLines), "says gzip, but it is packed with zstd"},
		{"a.txt.gz", testenv.Gzip(t, testenv.Gzip(t, twoLines)), "under its gzip: it is packed with gzip"},
		{"a.tar.gz", testenv.Gzip(t, archive.String()), "packed with tar"},
		{"a.txt", "PK\x03\x04\n" + twoLines, "packed with zip"},
		{"a.txt.lz4", "\x04\x22\x4d\x18\n" + twoLines, "packed with LZ4"},
		{"a.txt.br", twoLines, "Brotli"},
	} {
		if _, _, err := readFile(t, c[0], c[1], Options{SkipBadLines: true}); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s %.20q: got %v, want %q", c[0], c[1], err, c[2])
		}
	}
}

func TestAPackedFileThatIsCutAnywhereFails(t *testing.T) {
	text := strings.Repeat(twoLines, 3000)
	for name, packed := range map[string]string{"a.txt.xz": testenv.XZ(t, text), "a.txt.bz2": twoLinesBzip2, "a.txt.zst": testenv.Zstd(t, text)} {
		for end := 10; end < len(packed); end++ {
			if _, _, err := readFile(t, name, packed[:end], Options{SkipBadLines: true}); err == nil {
				t.Errorf("%s passes with %d of its %d bytes", name, end, len(packed))
			}
		}
	}
}

// longZstd packs text as zstd --long=31 does from a pipe.
func longZstd(t *testing.T, text string) string {
	var packed strings.Builder
	w, err := zstd.NewWriter(&packed, zstd.WithWindowSize(16<<20), zstd.WithEncoderConcurrency(1))
	testenv.Must(t, err)
	_, err = w.Write([]byte(text))
	testenv.Must(t, err)
	testenv.Must(t, w.Flush())
	testenv.Must(t, w.Close())
	return packed.String()[:5] + "\xa8" + packed.String()[6:]
}

// xzDeclaring packs twoLines under the code for a dictionary's size.
func xzDeclaring(t *testing.T, code byte) string {
	packed := []byte(testenv.XZ(t, twoLines))
	header := packed[12:24]
	header[4] = code
	binary.LittleEndian.PutUint32(header[8:], crc32.ChecksumIEEE(header[:8]))
	return string(packed)
}

func TestMemoryFollowsTheDataAndNotTheDeclaredWindow(t *testing.T) {
	var numbered strings.Builder
	for i := range 100_000 {
		fmt.Fprintln(&numbered, i*i)
	}
	far := numbered.String() + numbered.String()
	for _, c := range [][4]string{
		{"ten-bytes.txt.zst", "\x28\xb5\x2f\xfd\x00\xa8\x09\x00\x00a", "a\n"},
		{"far-matches.txt.zst", longZstd(t, far), far},
		{"second-frame.txt.zst", testenv.Zstd(t, twoLines) + "\x50\x2a\x4d\x18\x01\x00\x00\x00x" + longZstd(t, twoLines), twoLines + twoLines},
		{"unfinished.txt.zst", "\x28\xb5\x2f\xfd\x00\xa8\x08\x00\x00a", "", "cut short"},
		{"false-size.txt.zst", "\x28\xb5\x2f\xfd\xa0\x00\x00\x00\x80\x09\x00\x00a", "", "size"},
		{"too-wide.txt.zst", "\x28\xb5\x2f\xfd\x00\xb0\x09\x00\x00a", "", "limit of 2048 MiB"},
		{"wide.txt.xz", xzDeclaring(t, 37), twoLines},
		{"too-wide.txt.xz", xzDeclaring(t, 40), "", "limit of 2048 MiB"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got, _, err := readFile(t, c[0], c[1], Options{})
		runtime.ReadMemStats(&after)
		if got != c[2] || (err == nil) != (c[3] == "") || !strings.Contains(fmt.Sprint(err), c[3]) {
			t.Errorf("%s: got %.20q and %v", c[0], got, err)
		}
		if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > 64 {
			t.Errorf("%s took %d MiB", c[0], used)
		}
	}
}

func TestAParquetPageIsCheckedWhateverItsColumnClaims(t *testing.T) {
	file := testenv.Parquet(t, strings.Repeat("a", 40))
	opened, err := parquet.OpenFile(strings.NewReader(file), int64(len(file)))
	testenv.Must(t, err)
	// A header starts with its type, and then its inflated size, here in one byte.
	at := opened.Metadata().RowGroups[0].Columns[1].MetaData.DataPageOffset + 3
	file = file[:at] + string(binary.AppendVarint(nil, 1<<31-1)) + file[at+1:]
	if _, _, err := readFile(t, "a.parquet", file, Options{}); err == nil || !strings.Contains(err.Error(), "page of 2047 MiB") {
		t.Errorf("got %v", err)
	}
}
