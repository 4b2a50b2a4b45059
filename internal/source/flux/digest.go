package flux

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// digest returns a short hash of the texts.
func digest(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:4])
}

// digestOf returns a short hash of the JSON form of a [deploy.Recipe], or of a part of one.
func digestOf[T any](part T) *manifest.Node {
	text, _ := json.Marshal(part) //nolint:errchkjson // every part of a recipe has a JSON form
	return manifest.NewString(digest(string(text)))
}
