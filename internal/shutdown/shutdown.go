// Package shutdown ends the program promptly after Ctrl-C, SIGTERM or SIGHUP. A computation is simply abandoned, so it
// need not watch its context. The package waits only for work that has called [Hold], such as work with temporary
// files.
package shutdown

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// unwindTime is how long the program gets to return after a signal, so that its deferred calls can run.
	unwindTime = 200 * time.Millisecond
	// finishTime replaces unwindTime once [Commit] has been called. Even then the wait is limited, since the reader of
	// stdout may have stalled.
	finishTime = 3 * time.Second
)

var (
	// holds counts the calls of Hold that are not yet released. It is guarded by released.L.
	holds    int
	released = sync.NewCond(new(sync.Mutex))

	committed atomic.Bool
)

// Run calls program and returns its exit code. A signal cancels the context, and program gets a short time to return.
// If it returns 0, so does Run. Otherwise the process dies of that signal. If program has not returned in time, Run
// first calls abandoned, which should tell the user why.
func Run(program func(context.Context) int, abandoned func(cause error)) int {
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // A signal that is already ignored, as SIGHUP is under nohup, stays ignored.
			signal.Notify(signals, s)
		}
	}
	done := make(chan int, 1)
	go func() { done <- program(ctx) }()

	var received os.Signal
	select {
	case code := <-done:
		return code
	case received = <-signals:
	}
	cancel(interruption{received})
	code, returned := await(done)
	if returned && code == 0 {
		return 0
	}
	lockWhenReleased() // The lock is never released, so no new Hold can start.
	signal.Stop(signals)
	if !returned {
		abandoned(context.Cause(ctx))
	}
	return dieOf(received)
}

// await waits until every [Hold] is released, and then gives the program a short time to return.
func await(done <-chan int) (code int, returned bool) {
	lockWhenReleased()
	released.L.Unlock()
	limit := unwindTime
	if committed.Load() {
		limit = finishTime
	}
	select {
	case code := <-done:
		return code, true
	case <-time.After(limit):
		return 0, false
	}
}

func lockWhenReleased() {
	released.L.Lock()
	for holds > 0 {
		released.Wait()
	}
}

// Hold keeps the process alive until release is called. Only SIGKILL and SIGQUIT end it sooner. Hold is for work that
// has temporary files or child processes to clean up. That work must stop soon after its context is cancelled.
func Hold() (release func()) {
	released.L.Lock()
	defer released.L.Unlock()
	holds++
	// While SIGPIPE is caught, a write to a closed stdout or stderr fails and does not end the process.
	brokenPipe := make(chan os.Signal, 1)
	signal.Notify(brokenPipe, syscall.SIGPIPE)
	return func() {
		signal.Stop(brokenPipe)
		released.L.Lock()
		defer released.L.Unlock()
		holds--
		released.Broadcast()
	}
}

// Commit must be called before the first part of a result is written. It returns an error if the context has ended.
// Once it has been called, a signal gives the program more time to finish, since half a result is worse than none.
func Commit(ctx context.Context) error {
	committed.Store(true)
	return context.Cause(ctx)
}

type interruption struct{ signal os.Signal }

func (i interruption) Error() string { return "stopped by a signal (" + i.signal.String() + ")" }

// dieOf ends the process by sending it the signal again. After an ordinary exit, a shell would take Ctrl-C as handled,
// and go on with its loop or script. If the signal cannot be sent, as on Windows, dieOf returns an exit code.
func dieOf(received os.Signal) int {
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(received) == nil {
		time.Sleep(time.Second) // Delivery is not immediate.
	}
	const unusable = 2
	return unusable
}
