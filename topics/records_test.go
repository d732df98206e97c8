package topics

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"caravan/internal/testenv"
)

func TestBlockRoundTripFitsADefaultBroker(t *testing.T) {
	block := Block{Job: strings.Repeat("f", 32), Batch: 1<<64 - 1, Attempt: 1 << 63, Number: 1<<32 - 1, From: 3, To: 9, Text: make([]byte, MaxBlockText)}
	value, err := block.Append(nil)
	testenv.Must(t, err)
	decoded, err := DecodeBlock(value)
	if err != nil || !reflect.DeepEqual(decoded, block) || len(value) > 999_000 {
		t.Errorf("%d bytes, error %v, same %v", len(value), err, reflect.DeepEqual(decoded, block))
	}
}

func TestUnusableRecords(t *testing.T) {
	prompt, err := Prompt{Set: "s"}.Append(nil)
	testenv.Must(t, err)
	outOfRange, err := Block{To: 5, Text: []byte("abc")}.Append(nil)
	testenv.Must(t, err)
	good, err := Block{Text: []byte("abc")}.Append(nil)
	testenv.Must(t, err)
	for _, value := range [][]byte{nil, []byte("junk"), prompt, outOfRange, good[:len(good)-1], append(good, 0)} {
		if _, err := DecodeBlock(value); err == nil || errors.Is(err, ErrUnknownSchema) {
			t.Errorf("%q gave %v", value, err)
		}
	}
}

func FuzzDecodeBlock(f *testing.F) {
	value, err := Block{Job: "j", To: 3, Text: []byte("abc")}.Append(nil)
	testenv.Must(f, err)
	f.Add(value)
	f.Fuzz(func(t *testing.T, value []byte) {
		if block, err := DecodeBlock(value); err == nil && len(block.Text[block.From:block.To]) > len(value) {
			t.Error("more text than the record holds")
		}
	})
}
