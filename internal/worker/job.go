// Package worker runs jobs in child processes of this program. It is for library code that keeps global state, or that has
// no bound on its time or memory. A worker has one job at a time, and ends itself when a job passes a limit. The file
// system that a job is given asks the parent process for each file.
package worker

import (
	"bytes"
	"context"
	"encoding/gob"

	"github.com/kascade/kascade/internal/workspace"
)

// Job names a kind of work. In and Out must be plain data, which encoding/gob can send.
type Job[In, Out any] string

// Handler does one kind of job in a worker.
type Handler struct {
	job string
	run func(ctx context.Context, files workspace.FS, input []byte) ([]byte, error)
}

// HandledBy returns the handler that does the job with a function.
func (j Job[In, Out]) HandledBy(run func(ctx context.Context, files workspace.FS, in In) Out) Handler {
	return Handler{string(j), func(ctx context.Context, files workspace.FS, input []byte) ([]byte, error) {
		in, err := decode[In](input)
		if err != nil {
			return nil, err
		}
		return encode(run(ctx, files, in))
	}}
}

// Do runs the job in one of a pool's workers, and returns its output and what it read. An error
// means that the job did not finish: the context ended, the job passed a limit, or the worker died.
func (j Job[In, Out]) Do(ctx context.Context, pool *Pool, terms Terms, in In) (out Out, inputs []workspace.Input, err error) {
	input, err := encode(in)
	if err != nil {
		return out, nil, err
	}
	done, err := pool.run(ctx, terms, string(j), input)
	if err != nil {
		return out, nil, err
	}
	out, err = decode[Out](done.Output)
	return out, done.Inputs, err
}

func encode[T any](value T) ([]byte, error) {
	var buffer bytes.Buffer
	err := gob.NewEncoder(&buffer).Encode(&value)
	return buffer.Bytes(), err
}

func decode[T any](data []byte) (value T, err error) {
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&value)
	return value, err
}
