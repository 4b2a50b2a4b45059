package manifest

import "encoding/json"

// Marshal converts a Go value to a Node by way of encoding/json.
func Marshal(value any) (*Node, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return ParseJSON(string(text))
}
