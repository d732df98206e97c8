package probe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"caravan/internal/model"
)

// Decoding is the settings that a model's name is bound to.
type Decoding struct {
	MaxTokens int               `json:"max_tokens,omitempty"` // The user's limit on a reply; 0 for none.
	Templates map[string]string `json:"templates,omitempty"`  // By language, in place of the paper's.
	ExtraBody map[string]any    `json:"extra_body,omitempty"`
}

// ParseDecoding reads stored settings. Empty ones are the defaults.
func ParseDecoding(stored string) (d Decoding, err error) {
	if err := json.Unmarshal([]byte(cmp.Or(stored, "{}")), &d); err != nil {
		return d, fmt.Errorf("cannot read the model's stored settings: %w", err)
	}
	return d, nil
}

// Check returns what is wrong with the settings.
func (d Decoding) Check() error {
	for lang, template := range d.Templates {
		if !strings.Contains(template, "{text}") {
			return fmt.Errorf("the %s template has no {text}", lang)
		}
	}
	for _, key := range []string{"model", "messages", "stream"} {
		if _, ok := d.ExtraBody[key]; ok {
			return fmt.Errorf("extra_body cannot set %q", key)
		}
	}
	if _, err := json.Marshal(d); err != nil {
		return fmt.Errorf("extra_body cannot be written as JSON: %w", err)
	}
	return nil
}

// IsLimited reports whether the user has decided how long a reply may be.
func (d Decoding) IsLimited() bool {
	_, setsMaxTokens := d.ExtraBody["max_tokens"]
	return d.MaxTokens > 0 || setsMaxTokens || d.ExtraBody["max_completion_tokens"] != nil
}

// PaperTokens is the paper's limit on a reply, which was also caravan's default up to storage format 2.
const PaperTokens = 30

// room is the user's limit, or else the paper's and enough besides to write some texts out. No tokenizer takes more
// than a token a byte, so that is enough for any script, while a model that rambles on is still stopped early.
func (d Decoding) room(texts ...string) model.Room {
	if d.IsLimited() {
		return model.Room{Tokens: cmp.Or(d.MaxTokens, PaperTokens), IsLimit: true}
	}
	return model.Room{Tokens: PaperTokens + len(strings.Join(texts, ""))}
}

// String is the form in which the settings are stored and shown.
func (d Decoding) String() string {
	stored := struct {
		Room string `json:"room"`
		Decoding
	}{"as needed", d}
	if d.IsLimited() {
		stored.Room = "limited"
	}
	text, _ := json.Marshal(stored) // Check has tried it.
	return string(text)
}

// Continues reports whether replies that were given under some stored settings can stand beside those given under these.
// Up to storage format 2 the settings had no "room", and a max_tokens of 30 did not say whether the user had chosen it.
func (d Decoding) Continues(stored string) bool {
	earlier := d
	earlier.MaxTokens = cmp.Or(d.MaxTokens, PaperTokens)
	earlierText, _ := json.Marshal(earlier)
	return stored == d.String() || stored == string(earlierText)
}
