package diag

import (
	"strconv"
	"strings"
)

// Quote puts a user's text in Go's quotes for a message, and cuts it off after 100 bytes.
func Quote(text string) string {
	const longest = 100
	if len(text) > longest {
		return strconv.Quote(strings.ToValidUTF8(text[:longest], "")) + "..."
	}
	return strconv.Quote(text)
}
