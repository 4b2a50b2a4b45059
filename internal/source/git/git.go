// Package git serves input as Git sees it: a work tree, or a commit at the work tree's own paths. It
// writes nothing in the repository, and never lets git reach the network or start another program.
package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
)

// A repository's config can name programs for git to run. The commands used here start no hook, filter, pager or diff
// driver. Two other features can start a program, and these settings turn both off. One is the file system monitor. The
// other is the fetch by which a partial clone gets a missing object.
var (
	safeOptions     = []string{"--no-pager", "--no-replace-objects", "-c", "core.fsmonitor=false"}
	safeEnvironment = []string{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0", "GIT_FLUSH=1", "LC_ALL=C"}
)

// locators are the environment variables that tell git where the repository is. git sets them when it runs a hook. They
// would override the folder that a command is given.
var locators = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}

func command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(safeOptions, []string{"-C", dir}, args)...)
	cmd.Env = slices.Concat(Environment(), safeEnvironment)
	return cmd
}

// Environment returns this process's environment without the variables that would point git at another repository.
func Environment() []string {
	return slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(locators, name)
	})
}

var errNoGit = errors.New("--base needs git, which is not on the PATH; install it, or compare two folders")

// git runs a git command in a folder, and returns its output without the last line feed.
func git(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := command(ctx, dir, args...).Output()
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return "", errNoGit
	case errors.As(err, &exit):
		return "", refusal(bytes.TrimSpace(exit.Stderr))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// refusal is what git printed when it failed.
type refusal string

func (r refusal) Error() string {
	return fmt.Sprintf("git: %s", strings.ReplaceAll(strings.TrimPrefix(string(r), "fatal: "), "\n", "\n  "))
}

// records splits the output of a command that was given -z.
func records(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

// batch is a long-running git command, such as cat-file --batch, that answers one request after another. The command
// starts at the first request.
type batch struct {
	command func() *exec.Cmd

	mutex     sync.Mutex
	running   *exec.Cmd
	questions io.Writer
	answers   *bufio.Reader
}

// ask sends a request, and calls read to read the answer. If either fails, ask ends the command, since its output may be
// half read. The next request starts the command again.
func (b *batch) ask(question string, read func(*bufio.Reader) error) (err error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.running == nil {
		if err := b.start(); err != nil {
			return err
		}
	}
	if _, err = io.WriteString(b.questions, question); err == nil {
		err = read(b.answers)
	}
	if err != nil {
		b.stop()
	}
	return err
}

func (b *batch) start() error {
	cmd := b.command()
	questions, inErr := cmd.StdinPipe()
	answers, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return err
	}
	b.running, b.questions, b.answers = cmd, questions, bufio.NewReader(answers)
	return nil
}

func (b *batch) stop() {
	if b.running != nil {
		_, _ = b.running.Process.Kill(), b.running.Wait() // it only reads, so nothing is lost
		b.running = nil
	}
}

func (b *batch) close() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.stop()
}
