package manifest

import (
	"slices"
	"strings"
)

// bulkyKeys start the top-level blocks that hold nearly all of a manifest's text, and say nothing of its identity.
var bulkyKeys = []string{"spec:", "data:", "rules:", "status:", "webhooks:"}

// ParseHeaders is like [Lenient.ParseFile], for a caller that needs only each object's apiVersion, kind and metadata.
// It is several times faster because it skips large fields such as spec. It may miss a syntax error in those fields.
// Line numbers in the result may be wrong, since the skipped lines are not counted.
func ParseHeaders(path string, data []byte) (*File, error) {
	var short Lenient
	if file, err := short.ParseFile(path, withoutBulk(string(ToUTF8(data)))); err == nil && len(short.Repeats) == 0 {
		return file, nil
	}
	// withoutBulk may have cut through a quoted string, or removed an anchor that the metadata uses.
	return new(Lenient).ParseFile(path, data)
}

func withoutBulk(text string) (kept []byte) {
	isInBulk := false
	for line := range strings.Lines(text) {
		if isInBulk && (isSpace(line[0]) || line[0] == '#' || strings.HasPrefix(line, "- ")) {
			continue
		}
		kept, isInBulk = append(kept, line...), slices.Contains(bulkyKeys, strings.TrimRight(line, " \r\n"))
	}
	return kept
}
