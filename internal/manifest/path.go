package manifest

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kascade/kascade/internal/diag"
)

// Segment is one part of a path: a map's key, or a list's index.
type Segment struct {
	Key   string
	Index int // Index is negative if the segment is a key.
}

// Key returns the segment for a map's key.
func Key(key string) Segment { return Segment{Key: key, Index: -1} }

// Index returns the segment for a list's item.
func Index(index int) Segment { return Segment{Index: index} }

// IsKey reports whether the segment leads into a map.
func (s Segment) IsKey() bool { return s.Index < 0 }

func (s Segment) from(n *Node) *Node {
	if s.IsKey() {
		return n.Get(s.Key)
	}
	return n.Item(s.Index)
}

func (s Segment) container() Kind {
	if s.IsKey() {
		return Map
	}
	return List
}

// Path leads from the top of an object to one of its values.
type Path []Segment

// String spells the path as spec.containers[0].image, and quotes a key that would be
// ambiguous: metadata.labels["app.kubernetes.io/name"].
func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch {
		case !step.IsKey():
			text.WriteString("[" + strconv.Itoa(step.Index) + "]")
		case step.Key == "" || strings.ContainsFunc(step.Key, ambiguousInPath):
			text.WriteString("[" + strconv.Quote(step.Key) + "]")
		case i > 0:
			text.WriteString("." + step.Key)
		default:
			text.WriteString(step.Key)
		}
	}
	return text.String()
}

// Within reports whether p equals above or leads further down from it: spec.replicas is within spec.
func (p Path) Within(above Path) bool {
	return len(p) >= len(above) && slices.Equal(p[:len(above)], above)
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// WithoutIndexes turns the text containers[0].image into containers[].image, which stays the same when items move.
func WithoutIndexes(path string) string { return listIndex.ReplaceAllString(path, "[]") }

// pathSegment matches an index, a quoted key or a plain key.
var pathSegment = regexp.MustCompile(`^(?:\[(\d+)\]|\[("(?:[^"\\]|\\.)*")\]|\.([^.\[\]]+))`)

// ParsePath reads a path as [Path.String] spells it.
func ParsePath(text string) (path Path, err error) {
	rest := text
	if rest != "" && rest[0] != '[' {
		rest = "." + rest
	}
	for rest != "" {
		match := pathSegment.FindStringSubmatch(rest)
		segment := Key("")
		switch {
		case match == nil:
		case match[1] != "":
			segment.Index, err = strconv.Atoi(match[1])
		case match[2] != "":
			segment.Key, err = strconv.Unquote(match[2])
		default:
			segment.Key = match[3]
		}
		if match == nil || err != nil {
			return nil, diag.Errorf(`%q is not a path; write it as spec.containers[0].image, or as metadata.labels["a.b/c"]`, text)
		}
		path, rest = append(path, segment), rest[len(match[0]):]
	}
	return path, nil
}

// Follow returns the value that a path leads to from this one, or nil.
func (n *Node) Follow(path Path) *Node {
	for _, segment := range path {
		n = segment.from(n)
	}
	return n
}

// Follow returns the field that a path leads to from this one, whether or not it exists.
func (f Field) Follow(path Path) Field {
	for _, segment := range path {
		if segment.IsKey() {
			f = f.Get(segment.Key)
		} else {
			f = f.Item(segment.Index)
		}
	}
	return f
}

func ambiguousInPath(r rune) bool {
	return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
}
