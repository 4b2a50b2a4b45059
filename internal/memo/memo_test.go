package memo

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachValueIsComputedOnce(t *testing.T) {
	var values Map[string, int32]
	assert.Zero(t, values.Known("a"))
	var calls atomic.Int32
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() { assert.Equal(t, int32(1), values.Get("a", func() int32 { return calls.Add(1) })) })
	}
	all.Wait()
	assert.Equal(t, int32(1), values.Known("a"))
}

func TestAPanicLeavesNoValue(t *testing.T) {
	var values Map[string, int]
	assert.Panics(t, func() { values.Get("a", func() int { panic("broken") }) })
	assert.Panics(t, func() { values.Get("a", func() int { return 1 }) })
}
