package manifest

import "sync"

// KeyIndex finds keys in constant time. It helps callers that search the same wide maps again and again, as when many
// messages about one object each need a position. The zero value is ready to use, from many goroutines.
type KeyIndex struct {
	mutex  sync.Mutex
	places map[*Node]map[string]int
}

// Follow returns the value that one step of a path leads to from n. If the step is a key, it also returns the key's
// node.
func (x *KeyIndex) Follow(n *Node, step Segment) (key, value *Node) {
	if !step.IsKey() {
		return nil, n.Item(step.Index)
	}
	at := x.find(n, step.Key)
	if at < 0 {
		return nil, nil
	}
	return n.children[at], n.children[at+1]
}

func (x *KeyIndex) find(n *Node, key string) int {
	if n.Kind() != Map || n.Len() <= wideMap {
		return n.find(key)
	}
	x.mutex.Lock()
	defer x.mutex.Unlock()
	places := x.places[n]
	if places == nil {
		places = make(map[string]int, n.Len())
		for i := 0; i < len(n.children); i += 2 {
			places[n.children[i].text] = i
		}
		if x.places == nil {
			x.places = map[*Node]map[string]int{}
		}
		x.places[n] = places
	}
	if at, found := places[key]; found {
		return at
	}
	return -1
}
