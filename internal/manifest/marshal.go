package manifest

import (
	"encoding/json"
	"errors"
)

// Marshal converts a Go value to a Node by way of encoding/json.
func Marshal(value any) (*Node, error) {
	text, err := json.Marshal(value)
	if wrapped, ok := errors.AsType[*json.MarshalerError](err); ok {
		return nil, wrapped.Err // the wrapper names a Go type, which means nothing to a user
	} else if err != nil {
		return nil, err
	}
	return ParseJSON(string(text))
}
