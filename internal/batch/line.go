// Package batch reads and writes the files of a batch job, in OpenAI's format: a JSON object a line, first the requests and then their results.
package batch

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"

	"caravan/internal/model"
)

// The routes that a request may have.
const (
	Chat     = "/v1/chat/completions" // Any batch service takes it.
	Ask      = "/v1/caravan/ask"      // Any way of asking, for `caravan run-batch`.
	Describe = "/v1/caravan/describe" // Checks a model before it is asked, and says what is stored about it.
)

// Request is a line of a job's input.
type Request struct {
	CustomID string          `json:"custom_id"`
	Method   string          `json:"method"`
	URL      string          `json:"url"`
	Body     json.RawMessage `json:"body"`
}

// Result is a line of a job's output, or of its file of errors.
type Result struct {
	ID       string          `json:"id"`
	CustomID string          `json:"custom_id"`
	Response *Response       `json:"response"`
	Error    json.RawMessage `json:"error"`
	Ran      *Ran            `json:"caravan,omitempty"` // Only from `caravan run-batch`.
}

// Response is what a server would have answered.
type Response struct {
	StatusCode int             `json:"status_code"`
	RequestID  string          `json:"request_id"`
	Body       json.RawMessage `json:"body"`
}

// Ran is the model that gave a result.
type Ran struct {
	model.Identity
	Kind      string `json:"kind"`
	Libraries string `json:"libraries,omitempty"`
	Name      string `json:"name,omitempty"` // As its reply has it.
	IsAlias   bool   `json:"is_alias,omitempty"`
}

// Failure returns why a request has no response, or "" if it has one.
func (r Result) Failure() string {
	switch {
	case len(r.Error) > 0 && string(r.Error) != "null":
		return message(r.Error)
	case r.Response == nil:
		return "the result has neither a response nor an error"
	case r.Response.StatusCode != 200:
		return fmt.Sprintf("status %d: %s", r.Response.StatusCode, message(r.Response.Body))
	}
	return ""
}

// message finds the text of an error. That is a string, or an object with a "message", which may be inside an "error".
func message(raw json.RawMessage) string {
	var text string
	var object struct {
		Message string
		Error   json.RawMessage
	}
	switch {
	case json.Unmarshal(raw, &text) == nil && text != "":
	case json.Unmarshal(raw, &object) == nil && object.Message != "":
		text = object.Message
	case len(object.Error) > 0:
		return message(object.Error)
	default:
		text = string(raw)
	}
	return fmt.Sprintf("%.500s", text)
}

// ID is a custom_id. It is all that a result keeps of its request, and has under 64 characters.
type ID struct {
	Model   string // Six digits of a digest of the model's name and settings.
	Set     string
	Request string // The request's key. It is empty in the line that opens each file, which asks about the model.
	IsChat  bool   // Its route is Chat.
	Tokens  int    // The limit on the reply.
}

func (id ID) String() string {
	route := "a"
	if id.IsChat {
		route = "c"
	}
	return fmt.Sprintf("%s-%s-%s-%s%d", id.Model, id.Set, id.Request, route, id.Tokens)
}

var idPattern = regexp.MustCompile(`^([0-9a-f]{6})-([0-9a-f]{16})-([0-9a-f]{32}|)-([ac])(\d{1,9})$`)

// ParseID is the reverse of ID.String.
func ParseID(text string) (ID, error) {
	parts := idPattern.FindStringSubmatch(text)
	if parts == nil {
		return ID{}, fmt.Errorf("the custom_id %.80q is not one that `caravan probe --batch-out` writes", text)
	}
	tokens, err := strconv.Atoi(parts[5])
	return ID{parts[1], parts[2], parts[3], parts[4] == "c", tokens}, err
}
