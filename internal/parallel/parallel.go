// Package parallel spreads independent work over every core.
package parallel

import (
	"runtime"

	"golang.org/x/sync/errgroup"
)

// batchesPerCore is the number of batches that Each makes for each core. Having several keeps every core busy when some
// items are slow. Items are batched at all because starting a goroutine costs more than the smallest items do.
const batchesPerCore = 16

// Each calls work once for every index below count, from several goroutines, and waits for all the calls. To keep
// results in order, have work write to results[index].
func Each(count int, work func(index int)) {
	size := 1 + count/(runtime.GOMAXPROCS(0)*batchesPerCore)
	EachUnbatched((count+size-1)/size, func(batch int) {
		for index := batch * size; index < min((batch+1)*size, count); index++ {
			work(index)
		}
	})
}

// EachUnbatched is like [Each], but hands out the items one at a time. Use it for slow items, such as builds, since a
// batch of those could keep one core busy long after the others have finished.
func EachUnbatched(count int, work func(index int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for index := range count {
		group.Go(func() error {
			work(index)
			return nil
		})
	}
	_ = group.Wait() // No item returns an error.
}
