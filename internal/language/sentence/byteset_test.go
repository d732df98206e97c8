package sentence

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAByteSetFindsItsBytesAndNoOthers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var set byteSet
		members, text := make([]byte, 1+random.IntN(12)), make([]byte, random.IntN(9000))
		for i := range members {
			members[i] = byte(random.Uint32())
			set.add(members[i])
		}
		var want []int
		for i := range text {
			if text[i] = byte(random.Uint32()); slices.Contains(members, text[i]) {
				want = append(want, i)
			}
		}
		if got := slices.Collect(set.in(text)); !slices.Equal(got, want) {
			t.Fatalf("%x in %d bytes: found at %v, want %v", members, len(text), got, want)
		}
	}
}
