package worker

import (
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/kascade/kascade/internal/gc"
	"github.com/kascade/kascade/internal/workspace"
)

// Argument is the only argument of a worker process.
const Argument = "--kascade-worker"

// cleanUpTime is how long a job may take to stop the programs that it has started.
const cleanUpTime = 30 * time.Second

// ServeIfAsked returns at once, unless this process was started as a worker. Then it does jobs
// until its parent is gone, and exits. Call it first in main, and in TestMain.
func ServeIfAsked(handlers ...Handler) {
	if !slices.Equal(os.Args[1:], []string{Argument}) {
		return
	}
	s := &server{handlers: handlers, encoder: gob.NewEncoder(os.Stdout), files: &parentFiles{answers: make(chan answer)}}
	s.files.send = s.send
	receive := gob.NewDecoder(os.Stdin)
	// The real stderr is kept alive, or the garbage collector would close it. The runtime writes the reason for a crash
	// there.
	stderr := os.Stderr
	// Anything that libraries print is discarded. On stdout it would corrupt the messages to the parent, and on stderr it
	// would pile up in the parent's memory.
	if discard, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0); err == nil {
		os.Stdout, os.Stderr = discard, discard
	}
	// The worker ignores these signals. A terminal sends the first two to the parent too, which decides when its workers
	// stop. SIGPIPE would kill a worker whose parent is gone before it could stop the programs that it has started.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGHUP, syscall.SIGPIPE)
	// Builds make much garbage, so collecting less often makes them much faster.
	gc.SetPercent(400)
	s.serve(receive)
	runtime.KeepAlive(stderr)
	os.Exit(0)
}

type server struct {
	handlers []Handler
	files    *parentFiles

	sending sync.Mutex
	encoder *gob.Encoder
}

func (s *server) send(message toParent) {
	s.sending.Lock()
	defer s.sending.Unlock()
	_ = s.encoder.Encode(message) // if the parent is gone, serve is about to return
}

func (s *server) serve(receive *gob.Decoder) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	// quiet is closed while no job can have a program running.
	quiet := make(chan struct{})
	close(quiet)
	for {
		var message toWorker
		if receive.Decode(&message) != nil {
			break
		}
		if message.Order == nil {
			s.files.answers <- message.Answer
			continue
		}
		finished := make(chan struct{})
		if message.Order.ProgramTime > 0 {
			quiet = finished
		}
		go func() {
			result := s.do(ctx, *message.Order)
			close(finished)
			s.send(toParent{Done: result})
		}()
	}
	cancel()
	close(s.files.answers)
	select {
	case <-quiet:
	case <-time.After(cleanUpTime):
	}
}

func (s *server) do(ctx context.Context, job order) done {
	at := slices.IndexFunc(s.handlers, func(h Handler) bool { return h.job == job.Job })
	if at < 0 {
		return done{Failure: fmt.Sprintf("this program cannot do the job %q; if kascade was replaced while it ran, run it again", job.Job)}
	}
	limits := watch(job.ProgramTime, func(passed LimitError) {
		// Library code cannot be interrupted, so the whole process has to go.
		s.send(toParent{Done: done{Limit: passed}})
		os.Exit(0)
	})
	defer limits.stop()
	limits.count(len(job.Input))
	s.files.begin(job.Tree, limits)
	recorder := workspace.Record(s.files)
	output, err := s.handlers[at].run(ctx, recorder, job.Input)
	if err != nil {
		return done{Failure: "a worker process cannot pass on its result (" + err.Error() + "); report this as a bug in kascade"}
	}
	return done{Output: output, Inputs: recorder.Inputs()}
}
