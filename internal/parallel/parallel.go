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
	cores := runtime.GOMAXPROCS(0)
	size := 1 + count/(cores*batchesPerCore)
	var group errgroup.Group
	group.SetLimit(cores)
	for start := 0; start < count; start += size {
		group.Go(func() error {
			for index := start; index < min(start+size, count); index++ {
				work(index)
			}
			return nil
		})
	}
	_ = group.Wait() // No batch returns an error.
}
