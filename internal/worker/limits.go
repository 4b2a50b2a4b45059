package worker

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// A job's limits grow with the number of bytes that it reads. A large build thus has room, while a small input that
// expands without end is stopped soon.
const (
	baseMemory    = 256 << 20
	memoryPerByte = 500
	baseTime      = 30 * time.Second
	timePerKiB    = 250 * time.Millisecond

	// programMemory is added for a job that may get input from a program or the network.
	programMemory = 4 << 30
	checkEvery    = 20 * time.Millisecond

	outOfMemory LimitError = "the build passed its memory limit of 256 MiB plus 500 times the size of its files"
	outOfTime   LimitError = "the build passed its time limit of 30 seconds plus 1 for each 4 KiB of its files"
)

// LimitError says which limit a job has passed. A caller that knows a likely cause can add its own remedy to the string.
type LimitError string

func (e LimitError) Error() string {
	return string(e) + "; look for a step that copies something into itself, or split the build"
}

// limits watches one job.
type limits struct {
	bytesRead   atomic.Int64
	programTime time.Duration
	stop        context.CancelFunc
	// mapped is how much memory the process had mapped when the job began. granted is the job's memory limit at the time
	// when the garbage collector's and the operating system's limits were last set.
	mapped, granted int64
}

// watch calls exceeded if a limit is passed before stop is called.
func watch(programTime time.Duration, exceeded func(LimitError)) *limits {
	ctx, stop := context.WithCancel(context.Background())
	if _, used := memoryNow(); used > baseMemory*2/3 {
		debug.FreeOSMemory()
	}
	l := &limits{programTime: programTime, stop: stop}
	l.mapped, _ = memoryNow()
	l.count(0)
	go func() {
		began, ticker := time.Now(), time.NewTicker(checkEvery)
		defer ticker.Stop()
		for range ticker.C {
			_, used := memoryNow()
			passed := l.check(time.Since(began), used)
			if ctx.Err() != nil {
				return
			}
			if passed != "" {
				exceeded(passed)
			}
		}
	}()
	return l
}

func (l *limits) memory() int64 {
	memory := baseMemory + memoryPerByte*l.bytesRead.Load()
	if l.programTime > 0 {
		memory += programMemory
	}
	return memory
}

// count records that the job has read more bytes, which raises its limits.
func (l *limits) count(bytes int) {
	l.bytesRead.Add(int64(bytes))
	memory := l.memory()
	if memory < l.granted+l.granted/4 {
		return
	}
	l.granted = memory
	// The garbage collector gets a lower limit, so that uncollected garbage alone never makes the job pass its own limit.
	debug.SetMemoryLimit(memory * 2 / 3)
	// A few huge allocations can outrun the checks, so the operating system enforces a higher limit too. A job that
	// may start programs gets none, since they would inherit it.
	if l.programTime > 0 {
		liftHardLimit()
	} else {
		setHardLimit(l.mapped + 2*memory)
	}
}

// check returns the limit that a job has passed after the given time and with so many bytes in use, or "".
func (l *limits) check(elapsed time.Duration, used int64) LimitError {
	switch {
	case used > l.memory():
		return l.describe(outOfMemory, "4 GiB")
	case elapsed > baseTime+timePerKiB*time.Duration(l.bytesRead.Load()>>10)+l.programTime:
		return l.describe(outOfTime, l.programTime.String())
	}
	return ""
}

// describe returns the message for a limit. extra is how much higher the limit is for a job that may start programs.
func (l *limits) describe(limit LimitError, extra string) LimitError {
	if l.programTime == 0 {
		return limit
	}
	return limit + LimitError(", plus "+extra+" since it may start programs or use the network")
}

func memoryNow() (mapped, used int64) {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
	metrics.Read(samples)
	mapped = int64(samples[0].Value.Uint64())
	return mapped, mapped - int64(samples[1].Value.Uint64()+samples[2].Value.Uint64())
}
