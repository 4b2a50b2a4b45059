package plan

import (
	"flag"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/e2e/internal/slips"
)

var (
	seed    = flag.Uint64("seed", 1, "the seed of the random updates")
	updates = flag.Int("updates", 1600, "the number of random updates, of which half are applied server-side")
)

// testSlips compares plan with the server on random edits. It fails if plan rejects any edit that the server accepts,
// or if the two disagree in another way on more than one edit in a hundred.
func testSlips(t *testing.T, c cluster) {
	generator := slips.New(t, c.Server, *seed)
	for _, c.isServerSide = range []bool{false, true} {
		pairs := make([]pair, *updates/2)
		for i := range pairs {
			pairs[i] = pairOf(generator.Next(), i%2 == 0)
		}
		t.Run(fmt.Sprint("server-side=", c.isServerSide), func(t *testing.T) {
			pairs = c.store(t, pairs)
			assert.Len(t, pairs, *updates/2, "the server refuses a valid object")
			disagreements := compare(t, c, nil, pairs)
			for _, d := range disagreements {
				t.Log(d.text)
				assert.False(t, d.isFalseRefusal, d.text)
			}
			t.Logf("%d of %d disagree", len(disagreements), len(pairs))
			assert.LessOrEqual(t, len(disagreements), len(pairs)/100)
		})
	}
}

// pairOf turns a random edit into a pair. It marks some pairs as reversible, so that the test covers the
// removal of fields as well as their addition. PersistentVolumeClaims and CRDs are never reversed: the before
// side must become bound or established, and an edited object may never do so.
func pairOf(s slips.Slip, mayReverse bool) pair {
	p := pair{title: s.String(), before: s.Valid, after: s.Edited, hasUnknownField: s.Fault == slips.Misspelt}
	p.mayReverse = mayReverse && (s.Fault == slips.Plausible || s.Fault == slips.Removed) && settled[s.Kind] == nil
	return p
}

// store creates the before side of each pair, and returns the pairs for which that worked. If a pair has
// mayReverse set and the server can create its edited object, store swaps the pair's sides.
func (c cluster) store(t *testing.T, pairs []pair) (stored []pair) {
	t.Helper()
	var edited, valid []object
	for _, p := range pairs {
		if p.mayReverse {
			edited = append(edited, p.after)
		}
	}
	created := c.applied(t, edited, false)
	for i, p := range pairs {
		if created[p.name()] {
			pairs[i].title, pairs[i].before, pairs[i].after = p.title+", undone", p.after, p.before
		} else {
			valid = append(valid, p.before)
		}
	}
	alsoCreated := c.applied(t, valid, false)
	for _, p := range pairs {
		if created[p.name()] || alsoCreated[p.name()] {
			stored = append(stored, p)
		}
	}
	return stored
}
