package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"caravan/internal/base/web"
)

// Tokens is a text under a model's tokenizer.
type Tokens struct {
	IDs []int
	// Pieces is the bytes that each token stands for, which need not be whole
	// characters. It is empty if the server does not say.
	Pieces []string
}

// tokenizer is how a server tokenizes, found out on first use.
type tokenizer struct {
	address   func(base string) string
	byteLevel bool
}

func underBase(path string) func(string) string {
	return func(base string) string { return base + path }
}

func besideBase(path string) func(string) string {
	return func(base string) string { return strings.TrimSuffix(base, "/v1") + path }
}

// lazy computes a value once, unless that fails for a reason that may pass.
type lazy[T any] struct {
	mu    sync.Mutex
	done  bool
	value T
	err   error
}

func (l *lazy[T]) get(compute func() (T, error)) (T, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.done {
		l.value, l.err = compute()
		_, unable := errors.AsType[*Unable](l.err)
		l.done = l.err == nil || unable
	}
	return l.value, l.err
}

// Unable says that a server cannot do a task at all.
type Unable struct{ Reason string }

func (u *Unable) Error() string { return u.Reason }

// isRefusal reports whether the server understood a request and turned it down.
func isRefusal(err error) bool {
	_, failed := errors.AsType[*Failure](err)
	return failed || web.Status(err) == http.StatusNotFound || web.Status(err) == http.StatusMethodNotAllowed
}

func (c *Client) findTokenizer(ctx context.Context) (tokenizer, error) {
	return c.tokenizer.get(func() (tokenizer, error) {
		// vLLM and llama-server have it beside /v1, and SGLang under it.
		for _, address := range []func(string) string{besideBase("/tokenize"), underBase("/tokenize")} {
			t := tokenizer{address: address}
			tokens, raw, err := c.tokenizeWith(ctx, t, "a b", false)
			if err == nil && len(tokens.IDs) > 0 {
				t.byteLevel = strings.Contains(strings.Join(raw, ""), "Ġ")
				return t, nil
			}
			if err != nil && !isRefusal(err) {
				return t, err
			}
		}
		return tokenizer{}, &Unable{"this server cannot tokenize: it has no /tokenize. vLLM, SGLang and llama-server do, or leave out --url to run the model here"}
	})
}

// Tokenize returns the tokens of a text, with those that the model adds, such as BOS, if special is set.
func (c *Client) Tokenize(ctx context.Context, text string, special bool) (Tokens, error) {
	t, err := c.findTokenizer(ctx)
	if err != nil {
		return Tokens{}, err
	}
	tokens, _, err := c.tokenizeWith(ctx, t, text, special)
	return tokens, err
}

func (c *Client) tokenizeWith(ctx context.Context, t tokenizer, text string, special bool) (tokens Tokens, raw []string, err error) {
	body := map[string]any{"model": c.config.Model, "prompt": text, "add_special_tokens": special, "return_token_strs": true}
	if c.listed.OwnedBy == llamaServer { // Given "prompt", it answers 200 with no tokens.
		body = map[string]any{"model": c.config.Model, "content": text, "add_special": special, "with_pieces": true}
	}
	var response struct {
		Tokens    []json.RawMessage
		TokenStrs []string `json:"token_strs"`
	}
	if err := c.post(ctx, t.address, body, &response); err != nil {
		return tokens, nil, err
	}
	for _, token := range response.Tokens {
		var described struct {
			ID    int
			Piece json.RawMessage // A string, or the bytes of one that is not whole characters.
		}
		if json.Unmarshal(token, &described.ID) != nil {
			var text string
			var bytes []byte
			if json.Unmarshal(token, &described) != nil || (json.Unmarshal(described.Piece, &text) != nil && json.Unmarshal(described.Piece, &bytes) != nil) {
				return tokens, nil, failuref("the server gave %.60s for a token", token)
			}
			tokens.Pieces = append(tokens.Pieces, text+string(bytes))
		}
		tokens.IDs = append(tokens.IDs, described.ID)
	}
	for _, piece := range response.TokenStrs {
		tokens.Pieces = append(tokens.Pieces, t.decode(piece))
	}
	return tokens, response.TokenStrs, nil
}

// standIns maps the characters of a byte-level vocabulary to their bytes. A printable
// Latin-1 byte stands for itself, and the others take the code points from 256 in order.
var standIns = func() map[rune]byte {
	bytes, next := map[rune]byte{}, rune(256)
	for b := range rune(256) {
		if (b > ' ' && b < 0x7F) || (b > 0xA0 && b != 0xAD) {
			bytes[b] = byte(b)
		} else {
			bytes[next] = byte(b)
			next++
		}
	}
	return bytes
}()

// decode returns the bytes of a vocabulary entry: byte-level, SentencePiece or WordPiece.
func (t tokenizer) decode(entry string) string {
	if t.byteLevel {
		var piece []byte
		for _, r := range entry {
			b, ok := standIns[r]
			if !ok { // An added token, which is plain text.
				return entry
			}
			piece = append(piece, b)
		}
		return string(piece)
	}
	if hex, ok := strings.CutPrefix(entry, "<0x"); ok && len(hex) == 3 {
		if b, err := strconv.ParseUint(hex[:2], 16, 8); err == nil {
			return string([]byte{byte(b)})
		}
	}
	if len(entry) > 2 {
		entry = strings.TrimPrefix(entry, "##")
	}
	return strings.ReplaceAll(entry, "▁", " ")
}

// ListsVocabulary reports whether the server can give all its tokens. vLLM does not even say how many there are.
func (c *Client) ListsVocabulary() bool {
	return c.IsOurs() || c.listed.Meta.Vocabulary > 0
}

// Vocabulary returns the piece of every token.
func (c *Client) Vocabulary(ctx context.Context) ([]string, error) {
	t, err := c.findTokenizer(ctx)
	if err != nil {
		return nil, err
	}
	if c.IsOurs() {
		var response struct {
			TokenStrs []string `json:"token_strs"`
		}
		err := c.post(ctx, underBase("/vocabulary"), nil, &response)
		for i, entry := range response.TokenStrs {
			response.TokenStrs[i] = t.decode(entry)
		}
		return response.TokenStrs, err
	}
	pieces := make([]string, c.listed.Meta.Vocabulary)
	var next atomic.Int64
	callers, ctx := errgroup.WithContext(ctx)
	for range min(c.config.Concurrency, 4) {
		callers.Go(func() error {
			for id := next.Add(1) - 1; id < int64(len(pieces)); id = next.Add(1) - 1 {
				var response struct{ Content string }
				if err := c.post(ctx, besideBase("/detokenize"), map[string]any{"model": c.config.Model, "tokens": []int64{id}}, &response); err != nil {
					return fmt.Errorf("reading token %d of the vocabulary: %w", id, err)
				}
				pieces[id] = response.Content
			}
			return nil
		})
	}
	return pieces, callers.Wait()
}

// CanTokenize tries the server once.
func (c *Client) CanTokenize(ctx context.Context) error {
	_, err := c.findTokenizer(ctx)
	return err
}
