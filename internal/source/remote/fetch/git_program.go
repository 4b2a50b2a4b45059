package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/source/git"
)

// git reads the user's own config, because it holds their credentials. These settings keep that config from running hooks,
// and from changing the content of the exported files.
var (
	gitSettings = []string{
		"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "core.autocrlf=false",
		"-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "transfer.bundleURI=false", "-c", "fetch.uriProtocols=",
	}
	gitEnvironment = []string{"GIT_ALLOW_PROTOCOL=https:http:ssh:git", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"}
)

// plainAttributes override a repository's own .gitattributes, which could run a filter or hide files from git archive.
const plainAttributes = "* -filter -export-ignore -export-subst -ident\n"

// bareRepository is a temporary bare repository in which kascade runs git.
type bareRepository struct {
	dir      string
	settings []string
}

func (f *Fetcher) newBareRepository(ctx context.Context) (r bareRepository, remove func(), err error) {
	if r.dir, remove, err = f.cache.Scratch(); err != nil {
		return r, nil, err
	}
	r.settings = gitSettings
	if len(f.hosts) > 0 {
		r.settings = slices.Concat(gitSettings, []string{"-c", "http.followRedirects=false"})
	}
	if _, err = r.output(ctx, "init", "--quiet", "--bare", "--template="); err == nil {
		info := filepath.Join(r.dir, "info")
		err = errors.Join(os.MkdirAll(info, 0o755), os.WriteFile(filepath.Join(info, "attributes"), []byte(plainAttributes), 0o644))
	}
	if err != nil {
		remove()
	}
	return r, remove, err
}

func (r bareRepository) run(ctx context.Context, stdout io.Writer, args ...string) error {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(r.settings, []string{"--git-dir=."}, args)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env = r.dir, slices.Concat(git.Environment(), gitEnvironment)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdout, &stderr, time.Second
	switch err := cmd.Run(); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return diag.Errorf("git is not on the PATH; install it")
	default:
		said, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n\n")
		said = phrase.OneLine(strings.ReplaceAll(said, "fatal: ", ""))
		return diag.Errorf("git failed (%s); check the address, the revision and your access", cmp.Or(said, err.Error()))
	}
}

func (r bareRepository) output(ctx context.Context, args ...string) (string, error) {
	var stdout strings.Builder
	err := r.run(ctx, &stdout, args...)
	return strings.TrimSuffix(stdout.String(), "\n"), err
}

// fetch runs git fetch, and stops it if the repository grows past limit bytes. git has no option for such a limit.
func (r bareRepository) fetch(ctx context.Context, limit int64, args ...string) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		for ticks := time.Tick(time.Second / 4); ctx.Err() == nil; <-ticks {
			if r.size() > limit {
				stop(tooLarge("the download", limit))
			}
		}
	}()
	return r.run(ctx, io.Discard, slices.Concat([]string{"fetch", "--quiet", "--keep", "--no-tags", "--no-recurse-submodules"}, args)...)
}

func (r bareRepository) size() (total int64) {
	_ = filepath.Walk(r.dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil { // a file may vanish, since git renames files while it works
			total += info.Size()
		}
		return nil
	})
	return total
}

// export passes a commit's files to read, as a tar stream.
func (r bareRepository) export(ctx context.Context, commit string, read func(io.Reader) error) error {
	reader, writer := io.Pipe()
	done := make(chan error, 1)
	go func() {
		done <- r.run(ctx, writer, "archive", "--format=tar", commit)
		_ = writer.Close()
	}()
	if err := read(reader); err != nil {
		_ = reader.Close()
		<-done
		return err
	}
	_, _ = io.Copy(io.Discard, reader) // the padding after the last file
	return <-done
}
