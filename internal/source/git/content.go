package git

import (
	"bufio"
	"bytes"
	"crypto/sha1" //nolint:gosec // it is how Git names objects
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// maxKeptBytes is the size of the largest file that [entry.measure] reads from the work tree and keeps in memory.
const maxKeptBytes = 256 << 10

// blobID returns the object ID that Git gives to a file's bytes. like is any ID from the same repository, and its length
// tells whether to use SHA-256 or SHA-1.
func blobID(data []byte, like string) string {
	digest := sha1.New() //nolint:gosec // it is how Git names objects
	if len(like) == hex.EncodedLen(sha256.Size) {
		digest = sha256.New()
	}
	_, _ = fmt.Fprintf(digest, "blob %d\x00", len(data))
	_, _ = digest.Write(data)
	return hex.EncodeToString(digest.Sum(nil))
}

// readRegular reads a regular file from the disk. It reports false if the path is anything else, cannot be read, or has
// more than limit bytes.
func readRegular(path string, limit int64) (data []byte, found bool) {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return nil, false
	}
	data, err := disk.ReadFile(path)
	return data, err == nil
}

// measure returns the size of a file as Git stores it. If the work tree's copy is small and unchanged, as most are,
// measure uses that copy and does not run git.
func (e *entry) measure() int64 {
	e.measured.Do(func() {
		if data, found := readRegular(e.workPath(), maxKeptBytes); found && blobID(data, e.id) == e.id {
			e.size, e.unchanged = int64(len(data)), data
		} else {
			e.size, _ = e.repository.blobSize(e.id) // reading the file reports the error
		}
	})
	return e.size
}

func (e *entry) readBlob() ([]byte, error) {
	if e.measure() > manifest.MaxInputBytes {
		return nil, manifest.InputTooLarge(e.name)
	}
	stored := bytes.NewBuffer(make([]byte, 0, e.size+bytes.MinRead))
	err := e.repository.copyBlob(stored, e.id)
	return stored.Bytes(), err
}

func (e *entry) readLink() (string, error) {
	if target, err := os.Readlink(e.workPath()); err == nil && blobID([]byte(target), e.id) == e.id {
		return target, nil
	}
	target, err := e.readBlob()
	return string(target), err
}

// read returns a file as a checkout would write it. If that would need a Git filter to be run, read returns the stored
// bytes and the filter's name.
func (e *entry) read() (data []byte, filter string, err error) {
	if e.measure(); e.unchanged != nil {
		return e.unchanged, "", nil
	}
	r := e.repository
	current, found := readRegular(e.workPath(), manifest.MaxInputBytes)
	if found && blobID(current, e.id) == e.id {
		return current, "", nil
	}
	a, err := r.attributesOf(e.name)
	if err != nil {
		return nil, "", err
	}
	isFiltered := r.config["filter."+a.filter+".smudge"]+r.config["filter."+a.filter+".clean"]+r.config["filter."+a.filter+".process"] != ""
	if found && (isFiltered || a.ident == "set" || a.encoding != "unspecified") && e.matchesIndex() {
		return current, "", nil
	}
	stored, err := e.readBlob()
	switch {
	case err != nil:
		return nil, "", err
	case lfsObject(stored) != "":
		return stored, "", nil
	case isFiltered:
		return stored, a.filter, nil
	}
	if endings := endingConfigOf(r.config).conversion(a.text, a.eol); endings != verbatim {
		stored = endings.restore(stored, current, found)
	}
	return stored, "", nil
}

// attributes holds the Git attributes that can make a checked-out file differ from the stored one. The values are as git
// check-attr prints them.
type attributes struct{ text, eol, filter, ident, encoding string }

var attributeNames = []string{"text", "eol", "filter", "ident", "working-tree-encoding"}

func (r *repository) attributesOf(name string) (a attributes, err error) {
	err = r.attributes.ask(name+"\x00", func(answer *bufio.Reader) error {
		for _, value := range []*string{&a.text, &a.eol, &a.filter, &a.ident, &a.encoding} {
			for range 3 { // the file, the attribute, and last the value
				word, err := answer.ReadString(0)
				if err != nil {
					return fmt.Errorf("git check-attr: %w", err)
				}
				*value = strings.TrimSuffix(word, "\x00")
			}
		}
		return nil
	})
	return a, err
}
