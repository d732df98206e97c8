package task

import (
	"regexp"
	"strings"
)

// The placeholders that are no column of the benchmark.
const (
	Text     = "text"     // The context, with the entity in it.
	Entity   = "entity"   // Its spelling.
	Type     = "type"     // Its type, in words.
	Language = "language" // The language's name.
	Choice   = "choice"   // In the prompt of a choose task: each of the choices in turn.
)

// Template is text with placeholders. It alternates between text and a placeholder's name, and starts and ends with text.
type Template []string

// Any other brace is text, so a prompt can show JSON. {{name}} writes {name}.
var placeholder = regexp.MustCompile(`\{\{[\pL\pM\pN_. -]+\}\}|\{ *[\pL_][\pL\pM\pN_. -]*\}`)

// NewTemplate finds the placeholders in text. Their names are read as the headers of a table are.
func NewTemplate(text string) Template {
	template, from := Template{""}, 0
	for _, at := range placeholder.FindAllStringIndex(text, -1) {
		template[len(template)-1] += text[from:at[0]]
		if inner := text[at[0]+1 : at[1]-1]; inner[0] == '{' {
			template[len(template)-1] += inner
		} else {
			template = append(template, strings.Join(strings.Fields(strings.ToLower(inner)), "_"), "")
		}
		from = at[1]
	}
	template[len(template)-1] += text[from:]
	return template
}

// Placeholders lists them in order.
func (t Template) Placeholders() (names []string) {
	for i := 1; i < len(t); i += 2 {
		names = append(names, t[i])
	}
	return names
}

// OnlyPlaceholder returns the name of the placeholder that is all of the template, or "".
func (t Template) OnlyPlaceholder() string {
	if len(t) == 3 && t[0]+t[2] == "" {
		return t[1]
	}
	return ""
}

// Fill replaces the placeholders. Nothing in a value is read as one.
func (t Template) Fill(value func(name string) string) string {
	var text strings.Builder
	for i, part := range t {
		if i%2 == 1 {
			part = value(part)
		}
		text.WriteString(part)
	}
	return text.String()
}

// Cut splits the template at the first placeholder that holds the entity, and returns that one's name, or "".
func (t Template) Cut() (before Template, name string, after Template) {
	for i := 1; i < len(t); i += 2 {
		if t[i] == Text || t[i] == Entity {
			return t[:i], t[i], t[i+1:]
		}
	}
	return t, "", nil
}
