package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// job is a command to time.
type job struct {
	label string
	args  []string
	stdin string // stdin is the path of a file for standard input, or "".
	dir   string // dir is the working folder, or "" for the current one.
}

// cost is a job's median wall and CPU times, and its highest peak of memory.
type cost struct {
	time, cpu time.Duration
	bytes     int64
}

func (c cost) String() string { return fmt.Sprintf("%.3g s, %d MiB", c.time.Seconds(), c.bytes>>20) }

// measure returns the cost of each job over several rounds. Each round runs every job once, so that a change
// in the machine's load affects all jobs alike.
func measure(rounds int, jobs ...job) ([]cost, error) {
	runs := make([][]cost, len(jobs))
	for range rounds {
		for i, j := range jobs {
			one, err := j.run(nil)
			if err != nil {
				return nil, err
			}
			runs[i] = append(runs[i], one)
		}
	}
	costs := make([]cost, len(jobs))
	for i := range jobs {
		costs[i] = typical(runs[i])
	}
	return costs, nil
}

func typical(runs []cost) cost {
	var times, cpus []time.Duration
	var bytes int64
	for _, run := range runs {
		times, cpus, bytes = append(times, run.time), append(cpus, run.cpu), max(bytes, run.bytes)
	}
	slices.Sort(times)
	slices.Sort(cpus)
	return cost{time: times[len(runs)/2], cpu: cpus[len(runs)/2], bytes: bytes}
}

// run runs the job once, and returns its cost. The job's output goes to stdout, or is discarded if stdout is nil.
func (j job) run(stdout io.Writer) (cost, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(j.args[0], j.args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = j.dir, stdout, &stderr
	if j.stdin != "" {
		input, err := os.Open(j.stdin)
		if err != nil {
			return cost{}, err
		}
		defer func() { _ = input.Close() }()
		cmd.Stdin = input
	}
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return cost{}, fmt.Errorf("%s: %w", j.label, err)
	}
	peak := watchMemory(cmd.Process.Pid)
	err := cmd.Wait()
	elapsed, together := time.Since(start), peak()
	if err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%s", j.label, err, &stderr)
	}
	state := cmd.ProcessState
	measured := cost{time: elapsed, cpu: state.UserTime() + state.SystemTime(), bytes: state.SysUsage().(*syscall.Rusage).Maxrss}
	if runtime.GOOS != "darwin" {
		measured.bytes <<= 10 // Maxrss is in bytes on macOS, and in KiB elsewhere.
	}
	// Maxrss is exact, but covers only the largest single process. The sampled figure covers all the processes
	// together, but can miss a short peak.
	measured.bytes = max(measured.bytes, together)
	return measured, nil
}
