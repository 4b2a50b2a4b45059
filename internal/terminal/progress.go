package terminal

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

const (
	progressDelay    = time.Second
	progressInterval = 100 * time.Millisecond
	clearLine        = "\r\x1b[K"
	// With wrapping off, a line too long for the terminal can still be cleared.
	wrapOff, wrapOn = "\x1b[?7l", "\x1b[?7h"
)

// Progress is a line that says how far a run has come. It shows only on a terminal, and only once
// the run has taken a second. Several goroutines may use it.
type Progress struct {
	task atomic.Pointer[task]
	stop func()
}

type task struct {
	name  string
	parts int64
	done  atomic.Int64
}

// ShowProgress returns a Progress that starts to draw on w after a second. Call [Progress.Stop] before anything else is
// written to the terminal.
func ShowProgress(w io.Writer) *Progress {
	if !canDraw(w) {
		w = io.Discard
	}
	return drawProgress(Verbatim(w))
}

// ClearProgress removes the line of a [Progress] that was never stopped.
func ClearProgress(w io.Writer) {
	if canDraw(w) {
		fmt.Fprint(Verbatim(w), clearLine)
	}
}

func drawProgress(w io.Writer) *Progress {
	p := &Progress{}
	p.Start("looking for manifests", 0)
	stopping := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { p.draw(w, stopping) })
	p.stop = sync.OnceFunc(func() {
		close(stopping)
		drawing.Wait()
	})
	return p
}

// Start begins a task with the given number of parts, which is 0 if they cannot be counted. A task whose name is empty
// is not shown.
func (p *Progress) Start(name string, parts int) {
	p.task.Store(&task{name: name, parts: int64(parts)})
}

// Advance counts finished parts of the present task.
func (p *Progress) Advance(parts int) { p.task.Load().done.Add(int64(parts)) }

// Stop removes the line for good. It is safe to call more than once.
func (p *Progress) Stop() { p.stop() }

// YieldTo returns a writer that calls Stop before it writes to w, since w may be the terminal that shows the line.
func (p *Progress) YieldTo(w io.Writer) io.Writer { return yielding{p, w} }

type yielding struct {
	progress *Progress
	w        io.Writer
}

func (y yielding) Write(data []byte) (int, error) {
	y.progress.Stop()
	return y.w.Write(data)
}

func (p *Progress) draw(w io.Writer, stopping <-chan struct{}) {
	started, erase := time.Now(), ""
	for wait := progressDelay; ; wait = progressInterval {
		select {
		case <-stopping:
			fmt.Fprint(w, erase)
			return
		case <-time.After(wait):
		}
		if task := p.task.Load(); task.name == "" {
			fmt.Fprint(w, erase)
			erase = ""
		} else {
			fmt.Fprintf(w, "%s%s%s (%s)%s", clearLine, wrapOff, task, time.Since(started).Truncate(time.Second), wrapOn)
			erase = clearLine
		}
	}
}

func (t *task) String() string {
	if t.parts == 0 {
		return Escape(t.name)
	}
	return fmt.Sprintf("%s %d%%", Escape(t.name), min(t.done.Load(), t.parts)*100/t.parts)
}
