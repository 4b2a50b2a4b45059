package git

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/kascade/kascade/internal/manifest"
)

const (
	reasonLFS    = "the file is in Git LFS, and this clone has only its pointer; run git lfs pull, and git lfs fetch for the revision"
	reasonLocked = "the file is encrypted by git-crypt; run git-crypt unlock"
)

func filterReason(filter string) string {
	return fmt.Sprintf("Git stores the file through the filter %q, which kascade never runs; check both sides out in full (git worktree add), and compare the two folders", filter)
}

var (
	lfsPointer     = regexp.MustCompile(`\Aversion https://git-lfs\.github\.com/spec/v1\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\n`)
	gitCryptHeader = []byte("\x00GITCRYPT\x00")
)

// lfsObject returns the digest of the content that an LFS pointer stands for, or "" for any other file.
func lfsObject(data []byte) string {
	const maxPointerBytes = 1024
	if match := lfsPointer.FindSubmatch(data[:min(len(data), maxPointerBytes)]); match != nil {
		return string(match[1])
	}
	return ""
}

// unwrap returns the real content of a file that may be a Git LFS pointer. It records a [gap] if this clone has only the
// pointer, or if git-crypt has encrypted the file.
func (t *Tree) unwrap(path string, data []byte, holder func() *repository) []byte {
	if object := lfsObject(data); object != "" {
		path = t.Resolve(path)
		content, found := fromLFS(data, t.workPath(path), holder())
		if !found {
			t.addGap(path, gap{id: object, reason: reasonLFS})
		}
		return content
	}
	if bytes.HasPrefix(data, gitCryptHeader) {
		id := blobID(data, "")
		t.addGap(t.Resolve(path), gap{id: id, reason: reasonLocked})
		// The ciphertext would be reported as a file in a broken encoding. This text changes whenever the ciphertext does.
		return []byte("locked-by-git-crypt-" + id)
	}
	return data
}

// fromLFS returns the content that an LFS pointer stands for. It looks in the objects that git lfs has fetched, and then
// at the work tree's copy of the file. If neither has the content, it returns data unchanged.
func fromLFS(data []byte, workPath string, r *repository) (content []byte, found bool) {
	object := lfsObject(data)
	if object == "" || r == nil {
		return data, false
	}
	for _, file := range []string{filepath.Join(r.gitDirs.common, "lfs", "objects", object[:2], object[2:4], object), workPath} {
		if content, found := readRegular(file, manifest.MaxInputBytes); found && fmt.Sprintf("%x", sha256.Sum256(content)) == object {
			return content, true
		}
	}
	return data, false
}

// stamp is the object ID, modification time and size that Git's index records for a file.
type stamp struct {
	id       string
	modified time.Time
	size     int64
}

var stampRecord = regexp.MustCompile(`(?m)^\d+ ([0-9a-f]+) 0\t([^\x00]+)\x00  ctime: .*\n  mtime: (\d+:\d+)\n.*\n.*\n  size: (\d+)`)

// readStamps returns the stamp of each file in the index. It skips a record that it cannot parse, and that file then
// counts as changed.
func (r *repository) readStamps() map[string]stamp {
	listing, _ := r.git("ls-files", "-z", "--stage", "--debug")
	stamps := map[string]stamp{}
	for _, match := range stampRecord.FindAllStringSubmatch(listing, -1) {
		var seconds, nanoseconds, size int64
		if _, err := fmt.Sscanf(match[3]+" "+match[4], "%d:%d %d", &seconds, &nanoseconds, &size); err == nil {
			stamps[match[2]] = stamp{match[1], time.Unix(seconds, nanoseconds), size}
		}
	}
	return stamps
}

// matchesIndex reports whether the work tree's file is an unedited checkout of this entry, judging by its [stamp]. git
// status could tell too, but it would run the file's filter.
func (e *entry) matchesIndex() bool {
	noted := e.repository.stamps()[e.name]
	info, err := os.Lstat(e.workPath())
	return err == nil && noted.id == e.id && noted.size == info.Size() && noted.modified.Equal(info.ModTime())
}
