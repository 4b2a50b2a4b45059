package kinds

import (
	"encoding/base64"
	"maps"

	"github.com/kascade/kascade/internal/manifest"
)

// DataOf returns the values that a controller would read from a ConfigMap or Secret. For a Secret, it decodes the data
// field, and stringData wins where both fields have a key. A value that is not valid base64, such as ciphertext or a
// ${variable}, is returned in undecoded.
func DataOf(kind manifest.GroupKind, root *manifest.Node) (data, undecoded map[string]string) {
	written, plain := root.Get("data").TextMap(), root.Get("stringData").TextMap()
	if kind != Secret {
		return written, nil
	}
	data, undecoded = maps.Clone(plain), map[string]string{}
	for key, text := range written {
		if _, isOverridden := plain[key]; isOverridden {
			continue
		}
		if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
			data[key] = string(decoded)
		} else {
			undecoded[key] = text
		}
	}
	return data, undecoded
}
