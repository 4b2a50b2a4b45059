package git

import (
	"bytes"
	"runtime"
	"strings"
)

var lf, crlf = []byte("\n"), []byte("\r\n")

// conversion is what Git does to a file's line endings.
type conversion uint8

const (
	verbatim conversion = iota
	// With checkoutLF and checkoutCRLF, Git stores LF whatever the work tree has. Each is named for the line ending that a
	// checkout writes.
	checkoutLF
	checkoutCRLF
)

// endingConfig has core.autocrlf and core.eol.
type endingConfig struct{ autocrlf, eol string }

func endingConfigOf(c config) endingConfig {
	endings := endingConfig{strings.ToLower(c["core.autocrlf"]), strings.ToLower(c["core.eol"])}
	if c.boolean("core.autocrlf", false) {
		endings.autocrlf = "true"
	}
	return endings
}

// conversion returns what Git does to a file, given its attributes as git check-attr prints them.
func (c endingConfig) conversion(text, eol string) conversion {
	switch {
	case text == "unset":
		return verbatim
	case eol == "crlf", eol != "lf" && c.autocrlf == "true":
		return checkoutCRLF
	case eol == "lf", c.autocrlf == "input":
		return checkoutLF
	case text != "set" && text != "auto":
		return verbatim
	case c.eol == "crlf", c.eol != "lf" && runtime.GOOS == "windows":
		return checkoutCRLF
	default:
		return checkoutLF
	}
}

// restore gives stored text the line endings that the file has in the work tree, since Git does not count a difference in
// line endings as a change. current is the work tree's copy. If found is false, there is no such copy, and restore writes
// the endings that a checkout would.
func (c conversion) restore(stored, current []byte, found bool) []byte {
	if bytes.ContainsAny(stored, "\r\x00") {
		return stored // Git did not take it for text to convert
	}
	switch converted := bytes.Count(current, crlf); {
	case converted > 0 && bytes.Equal(bytes.ReplaceAll(current, crlf, lf), stored):
		return current
	case 2*converted > bytes.Count(current, lf), !found && c == checkoutCRLF:
		return bytes.ReplaceAll(stored, lf, crlf)
	default:
		return stored
	}
}
