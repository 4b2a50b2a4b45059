package manifest

import (
	"maps"
	"strconv"
	"strings"
)

// RespelledKeys maps each key of n that is not a string to the string that kubectl sends for it. For example, it sends
// {on: a, 1.10: b} as {"true": "a", "1.1": "b"}. A null key, which kubectl refuses, maps to "".
func (n *Node) RespelledKeys() map[string]string {
	var keys map[string]string
	for i := 0; n.Kind() == Map && i < len(n.children); i += 2 {
		if key := n.children[i]; key.kind != String {
			if keys == nil {
				keys = map[string]string{}
			}
			keys[key.text] = key.asKey()
		}
	}
	return keys
}

func (n *Node) asKey() string {
	digits := strings.ReplaceAll(n.text, "_", "")
	if n.kind == Bool {
		return strconv.FormatBool(n.IsTrue())
	}
	if value, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return strconv.FormatInt(value, 10)
	}
	if value, err := strconv.ParseFloat(digits, 64); err == nil {
		text := strconv.FormatFloat(value, 'g', -1, 32)
		return strings.NewReplacer("+Inf", ".inf", "-Inf", "-.inf").Replace(text) // 1e40 is infinite in 32 bits.
	}
	if n.kind == Number { // This is infinity or NaN in one of YAML's spellings, such as +.Inf.
		return strings.TrimPrefix(strings.ToLower(n.text), "+")
	}
	return ""
}

// WithSentKeys returns the value with its keys, at any depth, spelled as [Node.RespelledKeys] gives them. A key stays
// as written if kubectl refuses it, or if its new spelling would repeat another key. If no key changes, the result is n
// itself.
func (n *Node) WithSentKeys() *Node {
	if n.Len() == 0 {
		return n
	}
	sent := n
	replace := func(at int, child *Node) {
		if sent == n {
			sent = n.copyAs(n.kind)
		}
		sent.children[at] = child
	}
	for i, child := range n.children {
		if changed := child.WithSentKeys(); changed != child {
			replace(i, changed)
		}
	}
	respelled := n.RespelledKeys()
	if respelled == nil {
		return sent
	}
	taken := maps.Collect(n.Entries())
	for i := 0; i < len(n.children); i += 2 {
		key := *n.children[i]
		if text := respelled[key.text]; text != "" && taken[text] == nil {
			key.kind, key.text, taken[text] = String, text, n.children[i+1]
			replace(i, &key)
		}
	}
	return sent
}
