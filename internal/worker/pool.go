package worker

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"sync"
	"time"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/shutdown"
	"github.com/kascade/kascade/internal/workspace"
)

// Terms holds the settings of one job.
type Terms struct {
	// Files is the file system that the job reads. Workers cache what they read from it, so its files must not change
	// between jobs.
	Files workspace.FS
	// ProgramTime is set for a job that may start programs, and is added to the job's time limit. Such a job's reads are
	// not cached, since a program can change the files.
	ProgramTime time.Duration
}

// Pool starts workers as they are needed, at most one for each core. Call [Pool.Close] when done.
type Pool struct {
	// slots has one entry for each core that runs no job. The entry is an idle worker, or nil if no worker has been
	// started for that core.
	slots chan *process

	mutex sync.Mutex
	trees map[workspace.FS]int
}

// NewPool returns a pool that has started no worker yet.
func NewPool() *Pool {
	p := &Pool{slots: make(chan *process, runtime.GOMAXPROCS(0)), trees: map[workspace.FS]int{}}
	for range cap(p.slots) {
		p.slots <- nil
	}
	return p
}

// Close waits for the jobs that are running, and ends the workers.
func (p *Pool) Close() {
	var all sync.WaitGroup
	for range cap(p.slots) {
		if w := <-p.slots; w != nil {
			all.Go(func() { _ = w.stop() }) // its jobs are done, so how it ends does not matter
		}
	}
	all.Wait()
}

func (p *Pool) run(ctx context.Context, terms Terms, job string, input []byte) (result done, err error) {
	var w *process
	select {
	case w = <-p.slots:
	case <-ctx.Done():
		return done{}, context.Cause(ctx)
	}
	defer func() { p.slots <- w }()
	if w == nil {
		if w, err = start(); err != nil {
			return done{}, diag.Errorf("cannot start a worker process: %w; check that kascade may run itself", err)
		}
	}
	if terms.ProgramTime > 0 {
		defer shutdown.Hold()() // the worker needs a moment to stop its programs
	}
	// A worker exits when its input ends, and first stops any program that it has started.
	stdin := w.stdin
	dismiss := context.AfterFunc(ctx, func() { _ = stdin.Close() })
	result, err = w.do(order{job, input, p.treeOf(terms), terms.ProgramTime}, terms.Files)
	if dismiss() && err == nil && result.Limit == "" && result.Failure == "" {
		return result, nil
	}
	death := w.stop()
	w = nil
	switch {
	case ctx.Err() != nil:
		return done{}, context.Cause(ctx)
	case result.Limit != "":
		return done{}, result.Limit
	case result.Failure != "":
		return done{}, errors.New(result.Failure)
	// A job that may start programs has no hard limit. If the system refuses it memory, the machine has run out.
	case terms.ProgramTime == 0 && refusedMemory.MatchString(death.Error()):
		return done{}, outOfMemory
	}
	return done{}, diag.Errorf("the process that was building it died (%w); if the machine has memory to spare, report this as a bug in kascade", death)
}

// treeOf returns the [order.Tree] of a job.
func (p *Pool) treeOf(terms Terms) int {
	if terms.ProgramTime > 0 {
		return 0
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.trees[terms.Files] == 0 {
		p.trees[terms.Files] = len(p.trees) + 1
	}
	return p.trees[terms.Files]
}

// process is a running worker.
type process struct {
	cmd     *exec.Cmd
	stdin   io.Closer
	send    *gob.Encoder
	receive *gob.Decoder
	stderr  bytes.Buffer
}

func start() (*process, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	w := &process{cmd: exec.Command(program, Argument)}
	w.cmd.Stderr, w.cmd.WaitDelay = &w.stderr, time.Second
	stdin, errIn := w.cmd.StdinPipe()
	stdout, errOut := w.cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut); err != nil {
		return nil, err
	}
	if err := w.cmd.Start(); err != nil {
		return nil, err
	}
	w.stdin, w.send, w.receive = stdin, gob.NewEncoder(stdin), gob.NewDecoder(stdout)
	return w, nil
}

// do hands over a job, and answers the worker's questions until it is done.
func (w *process) do(job order, files workspace.FS) (done, error) {
	for next := (toWorker{Order: &job}); ; {
		// A failed write means that the worker is gone. The read below then gives its last message or an error.
		_ = w.send.Encode(next)
		var message toParent
		if err := w.receive.Decode(&message); err != nil || message.Question == nil {
			return message.Done, err
		}
		next = toWorker{Answer: message.Question.askOf(files)}
	}
}

// crash matches the line in which the Go runtime says why a worker crashed. Only that line is shown, since the rest of the
// output may hold Secret data.
var crash = regexp.MustCompile(`(?m)^fatal error: .*`)

var refusedMemory = regexp.MustCompile(`out of memory|cannot allocate memory|stack overflow`)

// collectorCrash matches a segmentation fault inside the Go runtime. The garbage collector crashes in that way when the
// system refuses it memory.
var collectorCrash = regexp.MustCompile(`(?m)^SIGSEGV: .*\n.*\n\ngoroutine 0 .*\nruntime\.`)

// stop ends the worker, and returns how it ended.
func (w *process) stop() error {
	_ = w.stdin.Close() // it may be closed already
	err := w.cmd.Wait()
	if reason := crash.Find(w.stderr.Bytes()); reason != nil {
		return errors.New(string(reason))
	}
	if collectorCrash.Match(w.stderr.Bytes()) {
		return errors.New("the garbage collector is out of memory")
	}
	if err == nil {
		return errors.New("it exited early")
	}
	return err
}
