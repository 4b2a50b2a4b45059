package record

import "strings"

// pointer is a path as a record stores it. It is a JSON Pointer, except that a list item with a unique name is written
// as "name=NAME", as in /spec/containers/name=app. The item is then still found after the list is reordered.
type pointer string

var (
	escapeSegment   = strings.NewReplacer("~", "~0", "/", "~1")
	unescapeSegment = strings.NewReplacer("~1", "/", "~0", "~")
)

// place is a stored field: a key, or an index, in a container.
type place struct {
	container pointer
	key       string
}

// cut returns the pointer's first depth segments, and the last of them unescaped.
func (p pointer) cut(depth int) (head pointer, last string, found bool) {
	segments := strings.SplitN(string(p), "/", depth+2)
	if depth >= len(segments) {
		return "", "", false
	}
	return pointer(strings.Join(segments[:depth+1], "/")), unescapeSegment.Replace(segments[depth]), true
}

// isWithin reports whether p equals outer or is below it.
func (p pointer) isWithin(outer pointer) bool {
	rest, found := strings.CutPrefix(string(p), string(outer))
	return found && (rest == "" || rest[0] == '/')
}

// moved replaces the prefix old of p with now. It returns p unchanged if p is not within old.
func (p pointer) moved(old, now pointer) pointer {
	if !p.isWithin(old) {
		return p
	}
	return now + p[len(old):]
}
