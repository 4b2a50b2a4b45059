package ignored

import (
	"regexp"
	"strings"

	"github.com/go-openapi/jsonpointer"

	"github.com/kascade/kascade/internal/manifest"
)

// parsePointer returns the steps of a JSON pointer, or none if it is invalid.
func parsePointer(text string) (steps []step) {
	pointer, err := jsonpointer.New(text)
	if err != nil {
		return nil
	}
	for _, token := range pointer.DecodedTokens() {
		steps = append(steps, named(token))
	}
	return steps
}

var (
	// jqName matches .key, ."key", ["key"] and [0].
	jqName = regexp.MustCompile(`^(?:\.(\w+)|\."([^"\\]*)"|\.?\["([^"\\]*)"\]|\.?\[(\d+)\])`)
	// jqEach matches [], optionally followed by | select(.key == "value").
	jqEach = regexp.MustCompile(`^\.?\[\]\??(?:\s*\|\s*select\(\s*\.(\w+)\s*==\s*"([^"\\]*)"\s*\))?`)
)

// parseJQ returns the steps of a jq path, or none if the expression does more than name keys and pick items.
func parseJQ(text string) (steps []step) {
	for {
		if text = strings.TrimLeft(text, "?| \t\r\n"); text == "" {
			return steps
		}
		if found := jqName.FindStringSubmatch(text); found != nil {
			steps, text = append(steps, named(strings.Join(found[1:], ""))), text[len(found[0]):]
		} else if found := jqEach.FindStringSubmatch(text); found != nil {
			steps, text = append(steps, each(found[1], found[2])), text[len(found[0]):]
		} else {
			return nil
		}
	}
}

// each returns a step that matches the children in which a key has a value. If the key is "", it matches every child.
func each(key, value string) step {
	return func(_ manifest.Segment, child *manifest.Node) bool {
		return key == "" || child.Get(key).Text() == value
	}
}
