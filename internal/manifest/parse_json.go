package manifest

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
)

func isNamedJSON(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".json") }

// splitJSON cuts a stream of JSON objects, such as jq prints, into one text for each object. It returns nil for any
// other text. JSON has a parser of its own because the YAML library refuses some valid JSON, such as escaped surrogate
// pairs.
func splitJSON(text string) []string {
	if !strings.HasPrefix(strings.TrimLeft(text, " \t\r\n"), "{") {
		return nil
	}
	var values []string
	decoder := json.NewDecoder(strings.NewReader(text))
	for start := 0; ; {
		var skipped struct{}
		if err := decoder.Decode(&skipped); errors.Is(err, io.EOF) {
			return values
		} else if err != nil {
			return nil
		}
		end := len(text) - len(strings.TrimLeft(text[decoder.InputOffset():], " \t\r\n"))
		values, start = append(values, text[start:end]), end
	}
}

// ParseJSON parses one JSON value.
func ParseJSON(text string) (*Node, error) {
	parsed, fault := parseJSON(text)
	if fault != nil {
		return nil, fault
	}
	if len(parsed.repeats) > 0 {
		return nil, refuseRepeat(parsed.repeats[0])
	}
	return parsed.root, nil
}

func parseJSON(text string) (tree, *syntaxError) {
	if fault := checkJSON(text); fault != nil {
		return tree{}, fault
	}
	reader := jsonReader{text: text}
	reader.root = reader.value(1)
	return reader.tree, reader.fault
}

func checkJSON(text string) *syntaxError {
	var fault *json.SyntaxError
	if data := []byte(text); json.Valid(data) || !errors.As(json.Unmarshal(data, new(json.RawMessage)), &fault) {
		return nil
	}
	if strings.Contains(fault.Error(), "max depth") {
		return syntaxErrorf(0, tooDeep)
	}
	return syntaxErrorf(max(int(fault.Offset)-1, 0), "invalid JSON: %v; correct the syntax here", fault)
}

// jsonReader builds a tree with the offset of each value, which encoding/json does not give.
// It checks no syntax, so the text must have passed checkJSON.
type jsonReader struct {
	tree
	text  string
	at    int
	fault *syntaxError
}

func (r *jsonReader) value(depth int) *Node {
	r.skipSeparators()
	n := &Node{offset: int32(r.at)}
	start := r.at
	switch r.text[start] {
	case '{', '[':
		r.collection(n, depth)
	case '"':
		r.at = quotedEnd(r.text, start)
		n.kind, n.style, n.text = String, doubleQuoted, r.text[start+1:r.at-1]
		if strings.Contains(n.text, `\`) {
			_ = json.Unmarshal([]byte(r.text[start:r.at]), &n.text) // checkJSON has accepted the string.
		}
	default:
		for r.at < len(r.text) && !isSpace(r.text[r.at]) && !strings.ContainsRune(",]}", rune(r.text[r.at])) {
			r.at++
		}
		n.kind, n.text = Number, r.text[start:r.at]
		switch n.text {
		case "null":
			n.kind = Null
		case "true", "false":
			n.kind = Bool
		}
	}
	return n
}

func (r *jsonReader) collection(n *Node, depth int) {
	n.kind, n.style = List, flow
	if r.text[r.at] == '{' {
		n.kind = Map
	}
	if depth > MaxDepth {
		r.fault = syntaxErrorf(r.at, tooDeep)
	}
	r.at++
	for r.skipSeparators(); r.fault == nil && r.text[r.at] != '}' && r.text[r.at] != ']'; r.skipSeparators() {
		n.children = append(n.children, r.value(depth+1))
	}
	r.at++
	if r.fault == nil && n.kind == Map {
		r.fault = r.settleKeys(n)
	}
}

func (r *jsonReader) skipSeparators() {
	for r.at < len(r.text) && (isSpace(r.text[r.at]) || r.text[r.at] == ',' || r.text[r.at] == ':') {
		r.at++
	}
}

// quotedEnd returns the offset after the quoted scalar that starts at start.
func quotedEnd(text string, start int) int {
	quote := text[start]
	for at := start + 1; at < len(text); at++ {
		switch {
		case quote == '"' && text[at] == '\\', quote == '\'' && strings.HasPrefix(text[at:], "''"):
			at++
		case text[at] == quote:
			return at + 1
		}
	}
	return len(text)
}
