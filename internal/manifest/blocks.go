package manifest

import (
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"
)

// block is a line that ends in a colon, with the lines that are indented under it. It looks like an entry of a
// map, but may be part of a string. See [sharedBlocks].
type block struct {
	// start is the offset of the block's first line.
	start int
	// key is the offset of the key in that line.
	key int
	// body is the offset of the block's second line.
	body int
	// end is the offset of the line after the block.
	end int

	slot *atomic.Pointer[sharedBlock]
	// known is the same block from an earlier document, or nil. found is set only if known is nil: it holds this
	// block's parsed value, for later documents to use.
	known, found *sharedBlock
}

const (
	// minBlockBytes is the size below which a block is quicker to parse than to look up.
	minBlockBytes = 32
	// maxBlockColumn is the deepest indentation at which a block may start. It bounds how many blocks can enclose one
	// line, and thus how often that line is hashed.
	maxBlockColumn = 32
)

// findBlocks returns a text's blocks, in the order in which they start. It returns none if the text has a tab, a
// carriage return or a character outside ASCII, or lacks a final line break. Only the YAML library can tell the lines
// and indentation of such a text.
func findBlocks(text string) (blocks []block) {
	if !strings.HasSuffix(text, "\n") || strings.Contains(text, "\t") || strings.Contains(text, "\r") || !isASCII(text) {
		return nil
	}
	const bytesPerBlock = 96
	blocks = make([]block, 0, min(len(text)/bytesPerBlock, 1024))
	open := make([]int, 0, maxBlockColumn)
	at := 0
	for line := range strings.Lines(text) {
		start, content := at, strings.TrimLeft(line, " ")
		if at += len(line); content == "\n" {
			continue
		}
		indent, isItem := len(line)-len(content), strings.HasPrefix(content, "- ") || content == "-\n"
		for ; len(open) > 0; open = open[:len(open)-1] {
			b := &blocks[open[len(open)-1]]
			if column := b.key - b.start; indent > column || indent == column && isItem {
				break
			}
			if b.end = start; content[0] == '#' {
				b.end = b.start // More of the entry may follow a comment, so the block is dropped.
			}
		}
		key := strings.TrimPrefix(content, "- ")
		if strings.HasSuffix(key, ":\n") && len(line)-len(key) <= maxBlockColumn {
			open, blocks = append(open, len(blocks)), append(blocks, block{start: start, key: at - len(key), body: at, end: len(text)})
		}
	}
	return slices.DeleteFunc(blocks, func(b block) bool { return b.end-b.body < minBlockBytes })
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
