package manifest

import (
	"sort"
	"strings"

	yaml "go.yaml.in/yaml/v3"
)

// failingLine returns the offset of the line that causes a syntax error. For a misplaced key, the YAML library names the
// line where the enclosing block starts, which may be far above. failingLine therefore searches for the shortest prefix
// of the text that fails with the same error, and blames the last line of that prefix.
func failingLine(text string, reported int, err error) int {
	starts := (&document{text: text}).lineStarts()
	first := min(max(reported-1, 0), len(starts)-1)
	const worthSearching = 1 << 20
	if len(text) > worthSearching || !strings.Contains(err.Error(), "did not find expected") {
		return starts[first]
	}
	found := sort.Search(len(starts)-first, func(i int) bool {
		prefixErr := yaml.Unmarshal([]byte(text[:nextLine(text, starts[first+i])]), new(yaml.Node))
		return prefixErr != nil && prefixErr.Error() == err.Error()
	})
	if first+found == len(starts) {
		return starts[min(first+1, len(starts)-1)]
	}
	return starts[first+found]
}
