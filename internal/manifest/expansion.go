package manifest

import "github.com/kascade/kascade/internal/diag"

// expansion is the size that values would have if their aliases were written out. An alias costs nothing to parse, but
// code that walks, hashes or prints an object goes through the aliased value each time.
type expansion struct{ values, bytes int }

func (e expansion) plus(other expansion) expansion {
	return expansion{e.values + other.values, e.bytes + other.bytes}
}

func (e expansion) minus(other expansion) expansion {
	return expansion{e.values - other.values, e.bytes - other.bytes}
}

func (e expansion) exceeds(limit expansion) bool {
	return e.values > limit.values || e.bytes > limit.bytes
}

// documentLimit returns how far the aliases of a document of the given size may expand. The limit is in strict
// proportion to the size, so spreading aliases over many documents or files gains nothing.
func documentLimit(size int) expansion { return expansion{10 * size, 200 * size} }

// inputLimit returns how far the aliases may expand in all the documents that are read together. It grows more slowly
// than documentLimit, which alone would let a few megabytes of input cost gigabytes.
func inputLimit(size int) expansion { return expansion{1_000_000 + size, 32<<20 + 10*size} }

// limitAliases enforces inputLimit on parsed documents. Each document whose aliases go past the limit loses its tree
// and gets an error.
func limitAliases(documents ...*document) {
	size := 0
	for _, d := range documents {
		size += len(d.text)
	}
	left := inputLimit(size)
	for _, d := range documents {
		if d.aliased.exceeds(left) {
			d.tree, d.err = tree{}, diag.ErrorAt(d.position(int(d.root.offset)), tooManyInAll)
		}
		left = left.minus(d.aliased)
	}
}
