package manifest

import (
	"math"
	"strconv"
	"strings"
)

// yaml11Bool reads the words that YAML 1.1, and so kubectl, takes for booleans.
func yaml11Bool(text string) (value, ok bool) {
	switch text {
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE":
		return true, true
	case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE":
		return false, true
	}
	return false, false
}

// IsTrue reports whether the value is the boolean true, in any spelling.
func (n *Node) IsTrue() bool {
	value, _ := yaml11Bool(n.Text())
	return value && n.kind == Bool
}

// Int returns a whole number's value as kubectl reads it: 0420 is 272.
func (n *Node) Int() (value int64, ok bool) {
	if n.Kind() != Number {
		return 0, false
	}
	value, err := strconv.ParseInt(canonicalNumber(n.text), 10, 64)
	return value, err == nil
}

// canonicalNumber gives equal numbers the same decimal text: both 0x10 and 16.0 become 16. Digests depend on that text,
// so it must not change. Infinity and NaN, which JSON lacks, are returned as they are.
func canonicalNumber(text string) string {
	digits := strings.ReplaceAll(text, "_", "")
	if value, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return strconv.FormatInt(value, 10)
	}
	if value, err := strconv.ParseUint(digits, 0, 64); err == nil {
		return strconv.FormatUint(value, 10)
	}
	value, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return text
	}
	if value == math.Trunc(value) && math.Abs(value) < math.MaxInt64 {
		return strconv.FormatInt(int64(value), 10)
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}

// Equal reports whether two values hold the same data, whatever their spelling and key order.
// An absent value differs from an explicit null.
func Equal(a, b *Node) bool {
	if a == b {
		return true
	}
	if a == nil || b == nil || a.kind != b.kind || len(a.children) != len(b.children) {
		return false
	}
	switch a.kind {
	case Null:
		return true
	case Bool:
		return a.IsTrue() == b.IsTrue()
	case Number:
		return a.text == b.text || canonicalNumber(a.text) == canonicalNumber(b.text)
	case Map:
		return equalMaps(a, b)
	case List:
		for i, item := range a.children {
			if !Equal(item, b.children[i]) {
				return false
			}
		}
		return true
	default:
		return a.text == b.text
	}
}

func equalMaps(a, b *Node) bool {
	var lookup func(string) *Node
	for i := 0; i < len(a.children); i += 2 {
		other := b.children[i+1]
		if key := a.children[i].text; key != b.children[i].text {
			if lookup == nil {
				lookup = b.Lookup()
			}
			other = lookup(key)
		}
		if !Equal(a.children[i+1], other) {
			return false
		}
	}
	return true
}
