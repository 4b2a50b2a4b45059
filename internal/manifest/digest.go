package manifest

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// Digest returns the SHA-256 of the value's CanonicalJSON, in hex. It leaves out the annotations of kpt, kustomize and
// Helm (see [IsBookkeeping]). It does so at any depth, since an alias can carry them from an object's metadata into its
// spec.
func (n *Node) Digest() string {
	clean := withoutEntries(n, "", func(parent, key string, _ *Node) bool { return parent == "annotations" && IsBookkeeping(key) })
	sum := sha256.Sum256(withDigestTexts(canonical(clean)).JSON())
	return hex.EncodeToString(sum[:])
}

// DigestText returns the text of a scalar for use in a digest. If a file ends inside a block scalar with no final
// line break, kubectl adds one to the value, and kpt and kustomize do not. DigestText leaves that break out, so a
// digest is the same under all three.
func (n *Node) DigestText() string {
	if n != nil && n.addedBreak {
		return strings.TrimSuffix(n.text, "\n")
	}
	return n.Text()
}

// withDigestTexts gives each scalar its DigestText. It edits maps and lists in place, which is safe only for
// the fresh copy that canonical returns.
func withDigestTexts(n *Node) *Node {
	if n == nil {
		return nil
	}
	if n.addedBreak {
		return NewString(n.DigestText())
	}
	for i, child := range n.children {
		n.children[i] = withDigestTexts(child)
	}
	return n
}

// withoutEntries returns n without the map entries that match, at any depth. parent is the key above n, such as
// "annotations".
func withoutEntries(n *Node, parent string, match func(parent, key string, value *Node) bool) *Node {
	if n.Len() == 0 {
		return n
	}
	var children []*Node
	for _, item := range n.Items() {
		children = append(children, withoutEntries(item, "", match))
	}
	for i := 0; n.kind == Map && i < len(n.children); i += 2 {
		if key, value := n.children[i], n.children[i+1]; !match(parent, key.text, value) {
			children = append(children, key, withoutEntries(value, key.text, match))
		}
	}
	if slices.Equal(children, n.children) {
		return n
	}
	return &Node{kind: n.kind, children: children}
}
