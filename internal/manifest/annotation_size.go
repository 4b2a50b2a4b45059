package manifest

import "bytes"

// SizeOfAnnotations counts the bytes in an annotation map, as the API server does for its limit. It leaves out the
// annotations that kpt and kustomize remove before an object is applied, and those for which skip is true.
func SizeOfAnnotations(annotations *Node, skip func(key, value string) bool) int {
	size := 0
	for key, value := range annotations.Entries() {
		if !IsBookkeeping(key) && !skip(key, value.Text()) {
			size += len(key) + len(value.Text())
		}
	}
	return size
}

// SizeOfLastApplied returns the bytes that a client-side kubectl apply adds to an object's annotations, where it keeps a
// copy of the object.
func SizeOfLastApplied(root *Node) int {
	applied := NewObject(root, "")
	applied.DropAnnotations(func(key string) bool { return key == LastApplied || IsBookkeeping(key) })
	copied, escapes := applied.Node().JSON(), 0
	// kubectl writes each of these characters as six, such as \u003c.
	for _, character := range []string{"<", ">", "&"} {
		escapes += bytes.Count(copied, []byte(character))
	}
	return len(LastApplied) + len(copied) + 5*escapes
}
