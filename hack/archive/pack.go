package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"time"
)

const fileMode, programMode fs.FileMode = 0o644, 0o755

// modified is the time of every member. zip cannot store a time before 1980, so it is not the Unix epoch.
var modified = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// member is a file in an archive.
type member struct {
	name    string
	mode    fs.FileMode
	content []byte
}

func packTarGz(w io.Writer, members []member) error {
	compressor := gzip.NewWriter(w)
	archive := tar.NewWriter(compressor)
	for _, m := range members {
		header := &tar.Header{Name: m.name, Mode: int64(m.mode), Size: int64(len(m.content)), ModTime: modified}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(m.content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressor.Close())
}

func packZip(w io.Writer, members []member) error {
	archive := zip.NewWriter(w)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: modified}
		header.SetMode(m.mode)
		file, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := file.Write(m.content); err != nil {
			return err
		}
	}
	return archive.Close()
}
