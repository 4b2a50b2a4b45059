package redact

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// shortestSecret is the length below which masking a value would only garble the text around it.
const shortestSecret = 4

// Secrets collects secret values, to mask them in text such as another program's error message. The zero value is ready
// to use.
type Secrets struct {
	spellings map[string]bool
	replacer  *strings.Replacer
	added     int
}

// Added returns how many values have been added. A value that was added twice counts twice.
func (s *Secrets) Added() int { return s.added }

// AddObjects adds the data of the Secrets among and within the objects.
func (s *Secrets) AddObjects(objects []*manifest.Object) {
	for _, object := range objects {
		for _, value := range object.SecretValues() {
			s.Add(value)
		}
	}
}

// AddNode adds every scalar in a value, whatever its shape.
func (s *Secrets) AddNode(node *manifest.Node) {
	node.WalkScalars(func(value *manifest.Node) { s.Add(value.Text()) })
}

// Add adds a value and its base64 encoding. If the value is itself base64, it also adds what that decodes to.
func (s *Secrets) Add(value string) {
	if value == "" {
		return
	}
	s.added++
	s.addSpelling(value)
	s.addSpelling(base64.StdEncoding.EncodeToString([]byte(value)))
	if decoded, err := base64.StdEncoding.DecodeString(value); err == nil {
		s.addSpelling(string(decoded))
	}
}

// addSpelling adds each line of a text separately, since YAML indents the lines and JSON escapes the breaks between
// them. It also adds the forms that a line takes inside quotes.
func (s *Secrets) addSpelling(text string) {
	if s.spellings == nil {
		s.spellings = map[string]bool{}
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); len(line) >= shortestSecret {
			quoted := strconv.Quote(line)
			s.spellings[line], s.spellings[quoted[1:len(quoted)-1]] = true, true
			s.spellings[strings.ReplaceAll(line, "'", "''")] = true
			s.spellings[htmlEscapes.Replace(quoted[1:len(quoted)-1])] = true
		}
	}
	s.replacer = nil
}

// htmlEscapes is what Go's JSON encoder adds to the usual escapes.
var htmlEscapes = strings.NewReplacer("<", `\u003c`, ">", `\u003e`, "&", `\u0026`)

// Mask returns the text with every known value replaced.
func (s *Secrets) Mask(text string) string {
	if s.replacer == nil {
		var pairs []string
		spellings := slices.Collect(maps.Keys(s.spellings))
		// The longest values come first. Otherwise masking "hunter2" would leave the end of "hunter2too" showing.
		slices.SortFunc(spellings, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
		for _, spelling := range spellings {
			pairs = append(pairs, spelling, mask)
		}
		s.replacer = strings.NewReplacer(pairs...)
	}
	return s.replacer.Replace(text)
}
