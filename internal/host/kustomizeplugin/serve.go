// Package kustomizeplugin offers the functions as kustomize's legacy exec plugins. An administrator installs such a
// plugin under the name of its kind, so kustomize runs it without --enable-exec.
package kustomizeplugin

import (
	"errors"
	"io"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

// Serve runs a function on a plain stream of objects, and writes them back unless it fails.
// The session is nil if the input cannot be read.
func Serve(f *krm.Function, config, stream manifest.Input, out io.Writer) (*krm.Session, error) {
	configs, configErr := manifest.ParseDocuments(config.Path, config.Data)
	file, streamErr := manifest.ParseFile(stream.Path, stream.Data)
	if err := errors.Join(configErr, streamErr); err != nil {
		return nil, err
	}
	if len(configs) != 1 {
		return nil, diag.ErrorAt(diag.Position{File: config.Path}, "the file must hold exactly one %s", f.Kind())
	}
	// kustomize passes rewritten copies of the objects, whose line numbers match no file of the user's. So their
	// positions are cleared.
	nowhere := manifest.NewObject(nil, "")
	for _, object := range slices.Concat(file.Objects, configs) {
		object.LocateAt(nowhere)
		object.MarkRespelled()
	}
	objects, session := krm.Evaluate(f, configs[0], file.Objects)
	if session.Failed() {
		// Nothing is written on a failure, since kustomize would copy the output, including Secrets, into its error
		// message.
		return session, nil
	}
	return session, manifest.WriteStream(out, objects)
}
