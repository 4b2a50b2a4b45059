package project

import (
	"errors"
	"os"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/workspace"
)

// spoolPipeline copies a pipeline from a stream to a temporary file, since both sides must read it.
func (c *Change) spoolPipeline(options *source.Options) error {
	if !workspace.IsStream(options.Pipeline) {
		return nil
	}
	data, fault := (&workspace.Workspace{Stdin: options.Stdin}).Read(workspace.Entry{Path: options.Pipeline, Named: true})
	if fault != nil {
		return fault
	}
	file, err := os.CreateTemp("", "kascade-pipeline-*.yaml")
	if err != nil {
		return err
	}
	options.Pipeline, c.cleanUps = file.Name(), append(c.cleanUps, func() { _ = os.Remove(file.Name()) })
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// placePipeline makes the earlier side use the base revision's version of the pipeline file, so that an edit to the pipeline
// shows in the comparison.
func (c *Change) placePipeline(base string) {
	before, after := &c.Before.Options, &c.After.Options
	if after.Pipeline == "" || after.Pipeline == source.Default {
		return
	}
	switch earlier, inRepository := c.Before.Git.Locate(after.Pipeline); {
	case !inRepository:
		before.TrustPipeline, after.TrustPipeline = true, true
	case !c.Before.files().Has(earlier):
		before.TrustPipeline = true
		c.Notes = append(c.Notes, diag.Notef(after.Pipeline, "the pipeline is not in %s, so both sides run this one", base))
	default:
		before.Pipeline = earlier
	}
}
