package gunzip

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"
	"testing/iotest"

	"caravan/internal/testenv"
)

func unpack(packed io.Reader) ([]byte, error) {
	r, err := NewReader(bufio.NewReaderSize(packed, 16))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func pack(t testing.TB, data []byte, level int, header gzip.Header) []byte {
	var packed bytes.Buffer
	w, err := gzip.NewWriterLevel(&packed, level)
	testenv.Must(t, err)
	w.Header = header
	_, err = w.Write(data)
	testenv.Must(t, errors.Join(err, w.Close()))
	return packed.Bytes()
}

// madeUp has words of very unequal frequency, so long codes too; noise; runs; and copies from near and far.
func madeUp(random *rand.Rand, size int) (data []byte) {
	words := rand.NewZipf(random, 1.2, 2, 1<<16)
	for len(data) < size {
		switch kind := random.IntN(200); {
		case kind == 0:
			for range random.IntN(40) {
				data = append(data, byte(random.Uint32()))
			}
		case kind < 4 && len(data) > 0:
			from := len(data) - 1 - random.IntN(min(len(data), 1<<random.IntN(16)))
			for i := range random.IntN(1 << random.IntN(11)) {
				data = append(data, data[from+i])
			}
		default:
			data = fmt.Appendf(data, "%x ", words.Uint64()*2654435761>>random.IntN(2)%1_000_003)
		}
	}
	return data[:size]
}

var levels = []int{gzip.NoCompression, gzip.HuffmanOnly, gzip.BestSpeed, gzip.DefaultCompression, gzip.BestCompression}

func TestMembersOfEverySizeAndLevelComeBack(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		var want, packed []byte
		for range 1 + random.IntN(3) {
			data := madeUp(random, random.IntN(1<<random.IntN(21)))
			header := []gzip.Header{{}, {Name: "a.json", Comment: "b", Extra: []byte("BC\x02\x00\x00\x00")}}[random.IntN(2)]
			want, packed = append(want, data...), append(packed, pack(t, data, levels[random.IntN(len(levels))], header)...)
		}
		for _, source := range []io.Reader{bytes.NewReader(packed), iotest.OneByteReader(bytes.NewReader(packed)), iotest.DataErrReader(bytes.NewReader(packed))} {
			if got, err := unpack(source); err != nil || !bytes.Equal(got, want) {
				t.Fatalf("seed %d, through %T: %d bytes for %d, and %v", seed, source, len(got), len(want), err)
			}
		}
	}
}

func TestAFileThatStopsGivesItsStartAndSaysWhy(t *testing.T) {
	data, broken := madeUp(rand.New(rand.NewPCG(0, 0)), 1500), errors.New("the line went down")
	for _, level := range levels {
		packed := pack(t, data, level, gzip.Header{Name: "a"})
		for n := 1; n < len(packed); n++ {
			for want, rest := range map[error]io.Reader{io.ErrUnexpectedEOF: new(bytes.Reader), broken: iotest.ErrReader(broken)} {
				if got, err := unpack(io.MultiReader(bytes.NewReader(packed[:n]), rest)); !errors.Is(err, want) || !bytes.HasPrefix(data, got) {
					t.Fatalf("level %d, cut at %d of %d: %d bytes and %v, not %v", level, n, len(packed), len(got), err, want)
				}
			}
		}
	}
}

// checkAgainstGo wants the standard library's data, or an error where that has one.
func checkAgainstGo(t *testing.T, packed []byte) {
	var want []byte
	standard, wantErr := gzip.NewReader(bytes.NewReader(packed))
	if wantErr == nil {
		want, wantErr = io.ReadAll(standard)
	}
	if got, err := unpack(bytes.NewReader(packed)); (err == nil) != (wantErr == nil) || (err == nil && !bytes.Equal(got, want)) {
		t.Fatalf("%x\ngives %d bytes and %v, not %d and %v", packed, len(got), err, len(want), wantErr)
	}
}

func TestEveryFlippedBitIsJudgedAsGoDoes(t *testing.T) {
	for _, size := range []int{20, 600} { // The first has the fixed codes.
		packed := bytes.Repeat(pack(t, madeUp(rand.New(rand.NewPCG(1, 0)), size), gzip.DefaultCompression, gzip.Header{}), 2)
		for bit := range 8 * len(packed) {
			damaged := bytes.Clone(packed)
			damaged[bit/8] ^= 1 << (bit % 8)
			checkAgainstGo(t, damaged)
		}
	}
}

func FuzzAgainstGo(f *testing.F) {
	for _, level := range levels {
		f.Add(pack(f, madeUp(rand.New(rand.NewPCG(2, 0)), 3000), level, gzip.Header{}))
	}
	f.Fuzz(checkAgainstGo)
}
