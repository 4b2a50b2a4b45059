package manifest

import (
	"encoding/base64"
	"errors"
	"io"
	"strings"

	yaml "go.yaml.in/yaml/v3"
)

// parseYAML reads a document as kubectl does. If the file has no final line break, kubectl adds one.
// That matters only if the file ends in a block scalar, whose value then gains the break.
func parseYAML(text string) (tree, *syntaxError) {
	parsed, fault := parseExactly(text)
	if fault != nil || strings.HasSuffix(text, "\n") {
		return parsed, fault
	}
	if last := parsed.closingBlockScalar(parsed.root); last != nil {
		ended, _ := parseExactly(text + "\n")
		if value := ended.closingBlockScalar(ended.root).Text(); value == last.text+"\n" {
			last.text, last.addedBreak = value, true
		}
	}
	return parsed, nil
}

// closingBlockScalar returns the last value that is written in n if it is a block scalar, and otherwise nil.
func (t tree) closingBlockScalar(n *Node) *Node {
	for n.Len() > 0 && n.style != flow {
		children := t.childrenAsWritten(n)
		n = children[len(children)-1]
	}
	if n == nil || n.style != blockScalar {
		return nil
	}
	return n
}

func parseExactly(text string) (tree, *syntaxError) { return parseInPlaceOf(text, text) }

// parseInPlaceOf parses text, but gives the nodes their offsets in original. The two are equal, except that some lines
// of text may have been emptied. See [sharedBlocks].
func parseInPlaceOf(text, original string) (tree, *syntaxError) {
	var parsed, extra yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&parsed); errors.Is(err, io.EOF) {
		return tree{}, nil
	} else if err != nil {
		return tree{}, libraryError(text, err)
	}
	// The library stops after the first value, and would drop whatever follows it in silence.
	if err := decoder.Decode(&extra); err == nil {
		return tree{}, syntaxErrorf(newLocator(text).offset(extra.Line, extra.Column), "a second document starts here; put --- on a line before it")
	} else if !errors.Is(err, io.EOF) {
		return tree{}, libraryError(text, err)
	}
	return convert(parsed.Content[0], original)
}

// converter copies the YAML library's tree into Nodes, which take a third of the memory. The nodes of a whole document
// are cut from two slices, so they cost only two allocations.
type converter struct {
	tree
	text     string
	locator  *locator
	nodes    []Node
	pointers []*Node
	anchors  map[*yaml.Node]anchor
	// size is the size of the tree so far, as if its aliases were written out.
	size expansion
	// deepest is the deepest level, counted from the root, that the value being converted has reached so far. It too
	// counts aliases as written out.
	deepest int
	fault   *syntaxError
}

type anchor struct {
	node   *Node
	size   expansion
	height int
}

func convert(root *yaml.Node, text string) (tree, *syntaxError) {
	count := countNodes(root)
	c := converter{text: text, locator: newLocator(text), nodes: make([]Node, count), pointers: make([]*Node, count)}
	c.root = c.node(root, 1)
	if c.fault != nil {
		return tree{}, c.fault
	}
	if c.root.kind == Null && c.root.text == "" {
		c.root = nil
	}
	return c.tree, nil
}

func countNodes(n *yaml.Node) int {
	count := 1
	for _, child := range n.Content {
		count += countNodes(child)
	}
	return count
}

func (c *converter) fail(at *Node, format string, args ...any) { //nolint:unparam // No caller passes args. The parameter stays so that go vet checks each format string.
	if c.fault == nil {
		c.fault = syntaxErrorf(int(at.offset), format, args...)
	}
}

func (c *converter) node(from *yaml.Node, depth int) *Node {
	n := &c.nodes[0]
	c.nodes = c.nodes[1:]
	n.offset = int32(c.locator.offset(from.Line, from.Column))
	sizeBefore, deepestBefore := c.size, c.deepest
	c.size, c.deepest = c.size.plus(expansion{1, len(from.Value)}), depth-1
	switch from.Kind {
	case yaml.AliasNode:
		c.alias(n, from, depth)
	case yaml.MappingNode, yaml.SequenceNode:
		c.collection(n, from, depth)
	default:
		c.scalar(n, from)
	}
	if from.Anchor != "" {
		if c.anchors == nil {
			c.anchors = map[*yaml.Node]anchor{}
		}
		n.anchored = true
		c.anchors[from] = anchor{node: n, size: c.size.minus(sizeBefore), height: c.deepest - depth + 1}
	}
	c.deepest = max(c.deepest, deepestBefore)
	return n
}

func (c *converter) alias(n *Node, from *yaml.Node, depth int) {
	target, complete := c.anchors[from.Alias]
	if !complete {
		c.fail(n, "an alias refers to a value that contains it; write the value out")
		return
	}
	n.kind, n.text, n.children = alias, from.Value, []*Node{target.node}
	c.size, c.aliased, c.deepest = c.size.plus(target.size), c.aliased.plus(target.size), depth-1+target.height
	if c.aliased.exceeds(documentLimit(len(c.text))) {
		c.fail(n, tooMany)
	}
	if c.deepest > MaxDepth {
		c.fail(n, tooDeep)
	}
}

func (c *converter) collection(n *Node, from *yaml.Node, depth int) {
	c.deepest = depth
	if depth > MaxDepth {
		c.fail(n, tooDeep)
	}
	n.kind = List
	if from.Kind == yaml.MappingNode {
		n.kind = Map
	}
	if from.Style&yaml.FlowStyle != 0 {
		n.style = flow
	}
	count := len(from.Content)
	n.children, c.pointers = c.pointers[:count:count], c.pointers[count:]
	indirect := false
	for i, child := range from.Content {
		if c.fault != nil {
			return
		}
		n.children[i] = c.node(child, depth+1)
		indirect = indirect || child.Kind == yaml.AliasNode || n.kind == Map && i%2 == 0 && isMergeKey(n.children[i])
	}
	if c.fault == nil && n.kind == Map {
		c.fault = c.settleKeys(n)
	}
	if c.fault == nil && indirect {
		c.keepAsWritten(n)
		n.children, c.fault = resolve(n)
	}
}

func (c *converter) scalar(n *Node, from *yaml.Node) {
	n.text = from.Value
	// Pointing into the source lets the library's copy of the text be collected.
	if source := c.text[n.offset:]; strings.HasPrefix(source, n.text) {
		n.text = source[:len(n.text)]
	}
	switch {
	case from.Style&yaml.SingleQuotedStyle != 0:
		n.style = singleQuoted
	case from.Style&yaml.DoubleQuotedStyle != 0:
		n.style = doubleQuoted
	case from.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		n.style = blockScalar
	}
	n.kind = String
	switch from.ShortTag() {
	case "!!null":
		n.kind = Null
	case "!!bool":
		n.kind = Bool
	case "!!int", "!!float":
		n.kind = Number
	case "!!merge": // kpt writes every merge key with this tag
	case "!!binary":
		if data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(n.text), "")); err == nil {
			n.text, n.style = strings.ToValidUTF8(string(data), "\uFFFD"), doubleQuoted
		}
	default:
		if from.Style&yaml.TaggedStyle != 0 && n.style == plain {
			n.style = unwritten
		} else if _, isBool := yaml11Bool(n.text); isBool && n.style == plain {
			n.kind = Bool
		}
	}
}
