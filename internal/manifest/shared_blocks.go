package manifest

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
)

// sharedBlocks is a cache that lets documents share the parsed value of a [block] that they have in common. A large
// repository is mostly copies of a few documents under other names, so parsing each block once saves most of the time
// and memory. Many goroutines may use the cache at once.
//
// If an earlier document had the same block at the same offset, the block's lines are emptied before the YAML library
// parses the rest. The earlier value is then put in their place. This is done only if the library confirms, in both
// documents, that the block is exactly one entry of a block map.
type sharedBlocks struct {
	seed maphash.Seed
	// slots is a hash table of fixed size. A new block evicts the one in its slot, which bounds the memory used.
	slots []atomic.Pointer[sharedBlock]
}

type sharedBlock struct {
	text string
	// start is the block's offset. Only blocks with the same start can be shared, because a Node holds its own offset.
	start int
	value *Node
	depth int
}

// newSharedBlocks returns a cache for the given number of documents, or nil if they are too few to gain from one.
func newSharedBlocks(documents int) *sharedBlocks {
	const fewest, slotsPerDocument, mostSlots = 100, 32, 1 << 18
	if documents < fewest {
		return nil
	}
	return &sharedBlocks{maphash.MakeSeed(), make([]atomic.Pointer[sharedBlock], min(slotsPerDocument*documents, mostSlots))}
}

// parse returns the same tree as parseYAML would. If it returns false, the caller must use parseYAML.
func (s *sharedBlocks) parse(text string) (tree, bool) {
	blocks, known := s.blocksOf(text)
	if len(blocks) == 0 {
		return tree{}, false
	}
	blanked := blankKnown(text, blocks)
	parsed, fault := parseInPlaceOf(blanked, text)
	switch {
	case fault != nil || parsed.root == nil:
		return tree{}, false
	case parsed.written != nil:
		// The document may have aliases. An alias may name an anchor in an emptied block, whose size the limits on
		// aliases must count. The tree is therefore right only if no block was emptied.
		return parsed, known == 0
	}
	m := blockMatcher{text: text, blocks: blocks}
	m.match(parsed.root, 1, len(text))
	if m.filled < known {
		return tree{}, false
	}
	for _, b := range blocks {
		if b.found != nil {
			b.slot.Store(b.found)
		}
	}
	return parsed, true
}

// blocksOf returns a text's blocks in order, and how many of them are known from an earlier document. It leaves out the
// blocks that lie inside a known block.
func (s *sharedBlocks) blocksOf(text string) (blocks []block, known int) {
	all, knownUntil := findBlocks(text), 0
	blocks = all[:0]
	for _, b := range all {
		if b.start < knownUntil {
			continue
		}
		lines := text[b.start:b.end]
		b.slot = &s.slots[(maphash.String(s.seed, lines)+uint64(b.start))%uint64(len(s.slots))] //nolint:gosec // an offset is never negative
		if earlier := b.slot.Load(); earlier != nil && earlier.start == b.start && earlier.text == lines {
			b.known, knownUntil, known = earlier, b.end, known+1
		}
		blocks = append(blocks, b)
	}
	return blocks, known
}

// blankKnown empties the lines under the key of each known block. It keeps the line breaks, so that the rest of the
// text keeps its lines and columns.
func blankKnown(text string, blocks []block) string {
	size := len(text)
	for _, b := range blocks {
		if b.known != nil {
			size -= b.end - b.body - countLines(text[b.body:b.end])
		}
	}
	if size == len(text) {
		return text
	}
	var blanked strings.Builder
	blanked.Grow(size)
	copied := 0
	for _, b := range blocks {
		if b.known != nil {
			blanked.WriteString(text[copied:b.body])
			copied = b.end
			for range strings.Count(text[b.body:b.end], "\n") {
				blanked.WriteByte('\n')
			}
		}
	}
	blanked.WriteString(text[copied:])
	return blanked.String()
}

// blockMatcher finds the blocks in a parsed tree. For a known block, it puts the cached value into the tree. For any
// other block, it saves the parsed value in block.found.
type blockMatcher struct {
	text string
	// blocks are the blocks that the walk has not passed yet.
	blocks []block
	filled int
}

// match walks a value. next is the offset of what follows it in the document.
func (m *blockMatcher) match(n *Node, depth, next int) {
	if n.style == flow {
		return
	}
	for i, child := range n.children {
		after := next
		if i+1 < len(n.children) {
			after = int(n.children[i+1].offset)
		}
		var b *block
		if n.kind == Map && i%2 == 1 {
			b = m.blockAt(n.children[i-1], child, after)
		}
		switch {
		case b == nil:
		case b.known == nil:
			b.found = &sharedBlock{m.text[b.start:b.end], b.start, child, depth}
		case b.known.depth == depth && child.kind == Null && child.text == "" && int(child.offset) < b.body:
			n.children[i] = b.known.value
			m.filled++
		}
		m.match(child, depth+1, after)
	}
}

// blockAt returns the block whose lines are exactly this key and value, or nil. next is the offset of what follows the
// value.
func (m *blockMatcher) blockAt(key, value *Node, next int) *block {
	for len(m.blocks) > 0 && m.blocks[0].key < int(key.offset) {
		m.blocks = m.blocks[1:]
	}
	if len(m.blocks) == 0 || m.blocks[0].key != int(key.offset) {
		return nil
	}
	b, last := &m.blocks[0], value
	for len(last.children) > 0 {
		last = last.children[len(last.children)-1]
	}
	if m.text[b.key:b.body-len(":\n")] != key.text || int(last.offset) >= b.end || lineStart(m.text, next) != b.end {
		return nil
	}
	return b
}
