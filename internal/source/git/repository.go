package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kascade/kascade/internal/workspace"
)

// repository reads the objects and settings of one repository or submodule.
type repository struct {
	// dir is where its files are in the work tree, or would be.
	dir string
	// top is the top of the work tree as git reports it. It differs from dir if core.worktree is set.
	top string
	// gitDirs.own is the repository's Git folder. gitDirs.common is the Git folder that all its linked worktrees share.
	gitDirs struct{ own, common string }
	config  config
	// git runs a git command in this repository.
	git func(args ...string) (string, error)

	blobs, sizes, attributes batch
	// stamps has what the index knows of each file.
	stamps func() map[string]stamp
}

// openRepository opens the repository that is checked out in dir or, if gitDir is set, the one that is stored there.
func openRepository(ctx context.Context, dir, gitDir string) (*repository, error) {
	from, options := dir, []string(nil)
	if gitDir != "" {
		// The config in gitDir names a work tree that may be gone, and git would then refuse to start. These options
		// override that setting.
		from, options = gitDir, []string{"--git-dir=.", "--work-tree=."}
	}
	r := &repository{dir: dir, config: config{}}
	r.git = func(args ...string) (string, error) { return git(ctx, from, slices.Concat(options, args)...) }
	starter := func(args ...string) func() *exec.Cmd {
		return func() *exec.Cmd { return command(ctx, from, slices.Concat(options, args)...) }
	}
	r.blobs.command, r.sizes.command = starter("cat-file", "--batch"), starter("cat-file", "--batch-check")
	r.attributes.command = starter(append([]string{"check-attr", "-z", "--stdin"}, attributeNames...)...)
	r.stamps = sync.OnceValue(r.readStamps)

	// The two git commands run in parallel, since starting git is most of what a small run costs.
	var configErr error
	var other sync.WaitGroup
	other.Go(func() { r.config, configErr = r.readConfig() })
	folders, foldersErr := r.git("rev-parse", "--absolute-git-dir", "--git-common-dir", "--show-toplevel")
	other.Wait()
	r.gitDirs.own, folders, _ = strings.Cut(folders, "\n")
	common, top, _ := strings.Cut(folders, "\n")
	r.gitDirs.common, r.top = workspace.From(from, common), top
	return r, cmp.Or(foldersErr, configErr)
}

func (r *repository) close() {
	r.blobs.close()
	r.sizes.close()
	r.attributes.close()
}

// config has the last value of each key.
type config map[string]string

func (r *repository) readConfig(options ...string) (config, error) {
	listing, err := r.git(append([]string{"config", "-z", "--list"}, options...)...)
	return ParseConfig(listing), err
}

// ParseConfig reads the output of git config --list -z, and returns the last value of each key.
func ParseConfig(listing string) map[string]string {
	c := config{}
	for _, record := range records(listing) {
		key, value, hasValue := strings.Cut(record, "\n")
		if c[key] = value; !hasValue {
			c[key] = "true"
		}
	}
	return c
}

// boolean reads a setting as Git does. A number, such as 2 or 1k, is true unless it is zero, and an empty value is false.
// boolean returns fallback if the key is not set, or if its value is not a boolean.
func (c config) boolean(key string, fallback bool) bool {
	value, isSet := c[key]
	switch value = strings.ToLower(value); {
	case !isSet:
		return fallback
	case slices.Contains([]string{"true", "yes", "on"}, value):
		return true
	case slices.Contains([]string{"false", "no", "off", ""}, value):
		return false
	}
	if number, err := strconv.ParseInt(strings.TrimRight(value, "kmg"), 0, 64); err == nil {
		return number != 0
	}
	return fallback
}

// names returns, in order, each NAME that has the key SECTION.NAME.FIELD.
func (c config) names(section, field string) (names []string) {
	for _, key := range slices.Sorted(maps.Keys(c)) {
		rest, inSection := strings.CutPrefix(key, section+".")
		if name, isField := strings.CutSuffix(rest, "."+field); inSection && isField {
			names = append(names, name)
		}
	}
	return names
}

func (r *repository) remotes() (urls []string) {
	for _, name := range r.config.names("remote", "url") {
		urls = append(urls, r.config["remote."+name+".url"])
	}
	return urls
}

var errNoContent = errors.New("this clone lacks some of its files, as a partial clone does; clone without --filter, or check the revision out in full once")

// askBlob asks git cat-file for a blob, and calls read with the blob's size and the rest of the answer. It returns
// errNoContent if the blob is missing. Some versions of git answer "missing" in that case, and others exit.
func askBlob(b *batch, id string, read func(size int64, rest *bufio.Reader) error) error {
	missing := false
	err := b.ask(id+"\n", func(answer *bufio.Reader) error {
		var size int64
		header, err := answer.ReadString('\n')
		if _, notBlob := fmt.Sscanf(header, id+" blob %d", &size); notBlob != nil {
			missing = true
			return err
		}
		return read(size, answer)
	})
	if missing {
		return errNoContent
	}
	return err
}

func (r *repository) blobSize(id string) (size int64, err error) {
	err = askBlob(&r.sizes, id, func(found int64, _ *bufio.Reader) error {
		size = found
		return nil
	})
	return size, err
}

// copyBlob writes a blob's bytes exactly as Git stores them. git checkout and git archive are avoided, since they would
// run the repository's filters.
func (r *repository) copyBlob(to io.Writer, id string) error {
	return askBlob(&r.blobs, id, func(size int64, rest *bufio.Reader) error {
		if _, err := io.CopyN(to, rest, size); err != nil {
			return err
		}
		_, err := rest.Discard(len("\n"))
		return err
	})
}

// isCheckedOut reports whether a folder is the top of a work tree.
func isCheckedOut(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}
