package probe

import (
	"context"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"caravan/internal/language/spelling"
	"caravan/internal/model"
)

// renderTokens asks for the tokens that the entity adds to the text before it.
func renderTokens(q Question) Request {
	start, _ := q.around()
	text, carrier := start+q.Spelling, strings.TrimRightFunc(start, unicode.IsSpace)
	key := []string{start, q.Spelling}
	if q.source.task.IsReleased() {
		key = []string{text}
	}
	return q.request(text, Call{Tokens: &tokensCall{carrier, text}}, key...)
}

// tokensCall asks for the tokens that a text has beyond those of its start.
type tokensCall struct {
	Start string `json:"start"`
	Text  string `json:"text"`
}

func (c *tokensCall) ask(ctx context.Context, client *model.Client) (model.Reply, error) {
	before, err := client.ContextTokens(ctx, c.Start, false)
	if err != nil {
		return model.Reply{}, err
	}
	all, err := client.Tokenize(ctx, c.Text, false)
	if err != nil {
		return model.Reply{}, err
	}
	shared := model.SharedTokens(before, all.IDs)
	if shared == len(all.IDs) {
		return model.Reply{}, &model.Failure{Cause: "the entity has no tokens"}
	}
	pieces := []string{}
	for _, piece := range all.Pieces[min(shared, len(all.Pieces)):] {
		pieces = append(pieces, readable(piece))
	}
	return asJSON(map[string]any{"token_ids": all.IDs[shared:], "pieces": pieces}, nil)
}

// readable writes a byte that is only part of a character as <0xD8>.
func readable(piece string) string {
	var shown strings.Builder
	for len(piece) > 0 {
		r, size := utf8.DecodeRuneInString(piece)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&shown, "<0x%02X>", piece[0])
		} else {
			shown.WriteRune(r)
		}
		piece = piece[size:]
	}
	return shown.String()
}

// CountScripts counts, for each script, the pieces that have a whole letter of it and none of another.
func CountScripts(vocabulary []string) map[string]uint64 {
	counts, known := map[string]uint64{}, spelling.Scripts{}
	for _, piece := range vocabulary {
		if scripts := known.In(piece); len(scripts) == 1 {
			for script := range scripts {
				counts[script]++
			}
		}
	}
	return counts
}
