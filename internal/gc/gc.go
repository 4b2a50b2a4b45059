// Package gc paces the garbage collector. A program that imports it collects nothing until it has allocated 24 MiB.
//
// Kubernetes' and Helm's packages allocate 12 MB as they initialise, and collecting that would add a third
// to the time of a short run. Go initialises this package before them only because it imports so little,
// so keep its imports few.
package gc

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	idleBytes  = 24 << 20
	checkEvery = 50 * time.Millisecond
)

var pace struct {
	sync.Mutex
	percent   int
	isRunning bool
}

func init() {
	pace.percent = debug.SetGCPercent(-1)
	time.AfterFunc(checkEvery, startOnceGrown)
}

func startOnceGrown() {
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	if metrics.Read(allocated); allocated[0].Value.Uint64() < idleBytes {
		time.AfterFunc(checkEvery, startOnceGrown)
		return
	}
	pace.Lock()
	defer pace.Unlock()
	pace.isRunning = true
	debug.SetGCPercent(pace.percent)
}

// SetPercent is like [debug.SetGCPercent], but does nothing if the user has set GOGC.
func SetPercent(percent int) {
	if os.Getenv("GOGC") != "" {
		return
	}
	pace.Lock()
	defer pace.Unlock()
	if pace.percent = percent; pace.isRunning {
		debug.SetGCPercent(percent)
	}
}
