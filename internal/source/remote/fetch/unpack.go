package fetch

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/kascade/kascade/internal/diag"
)

// readOnly is the mode of the fetched files in the cache. An executable file also keeps its execute bits.
const readOnly = 0o444

// unpacker writes archives into one folder. The limits apply to all of the archives together.
type unpacker struct {
	folder *os.Root
	limits limits
	bytes  int64
	files  int
	// links maps each symbolic link in the archives to its target. The links are not created unless makeLinks is called.
	links map[string]string
}

func (f *Fetcher) newUnpacker(folder *os.Root) *unpacker {
	return &unpacker{folder: folder, limits: f.limits, links: map[string]string{}}
}

// unpackChart unpacks a chart's archive without its top folder, so db/Chart.yaml becomes Chart.yaml.
func (u *unpacker) unpackChart(archive []byte) error {
	err := u.unpackGzip(archive, func(name string) string {
		_, inside, _ := strings.Cut(name, "/")
		return inside
	})
	if err != nil {
		return err
	}
	if _, err := u.folder.Stat("Chart.yaml"); err != nil {
		return diag.Errorf("the archive has no Chart.yaml, so it is not a Helm chart; check the address")
	}
	return nil
}

func (u *unpacker) unpackGzip(archive []byte, place func(name string) string) error {
	stream, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return diag.Errorf("the download is not a .tar.gz archive; check the address")
	}
	return u.unpack(stream, place)
}

// unpack writes the folders and regular files of a tar stream. place maps an entry's name to its path in the folder, or to
// "" to skip the entry.
func (u *unpacker) unpack(stream io.Reader, place func(name string) string) error {
	for archive := tar.NewReader(stream); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return diag.Errorf("the archive is damaged (%w); ask its owner to publish it again", err)
		}
		name := path.Clean(strings.ReplaceAll(header.Name, `\`, "/"))
		if !filepath.IsLocal(name) {
			return diag.Errorf("the archive has the path %q, which leads outside it; do not use it", header.Name)
		}
		if err := u.count(header.Size); err != nil {
			return err
		}
		if name = place(name); name != "" {
			if err := u.write(name, header, archive); err != nil {
				return fmt.Errorf("the archive cannot be unpacked: %w", err)
			}
		}
	}
}

func (u *unpacker) count(size int64) error {
	if u.files++; u.files > u.limits.files {
		return diag.Errorf("it passes the limit of %d files; copy the part that you need into the repository", u.limits.files)
	}
	if size > u.limits.unpacked-u.bytes {
		return tooLarge("the unpacked content", u.limits.unpacked)
	}
	u.bytes += max(size, 0)
	return nil
}

func (u *unpacker) write(name string, header *tar.Header, data io.Reader) error {
	switch header.Typeflag {
	case tar.TypeDir:
		return u.folder.MkdirAll(name, 0o755)
	case tar.TypeSymlink:
		u.links[name] = header.Linkname
	case tar.TypeReg:
		if err := u.folder.MkdirAll(path.Dir(name), 0o755); err != nil {
			return err
		}
		// Of two entries with one name, the later wins.
		if err := u.folder.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		// The execute bits are kept, because a remote kustomize base may hold the program of an exec function, which
		// --allow-exec can run.
		file, err := u.folder.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, readOnly|header.FileInfo().Mode()&0o111)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, data)
		return errors.Join(err, file.Close())
	}
	return nil
}

// makeLinks creates the symbolic links, and then removes each link that does not lead to something inside the folder. Call
// it after all files are written, so that no file is written through a link.
func (u *unpacker) makeLinks() error {
	for name, target := range u.links {
		for above := path.Dir(name); above != "."; above = path.Dir(above) {
			if _, isLink := u.links[above]; isLink {
				return diag.Errorf("the archive has %q inside a symbolic link; do not use it", name)
			}
		}
		if err := u.folder.Symlink(target, name); err != nil {
			return err
		}
	}
	for name := range u.links {
		if _, err := u.folder.Stat(name); err != nil {
			if err := u.folder.Remove(name); err != nil {
				return err
			}
		}
	}
	return nil
}
