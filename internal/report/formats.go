package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/kascade/kascade/internal/suggest"
	"github.com/kascade/kascade/internal/terminal"
)

// Formats maps each value of a command's --format flag to the writer of that format.
type Formats[R Lint | Plan | Units] map[string]format[R]

type format[R Lint | Plan | Units] struct {
	write  func(io.Writer, R) error
	syntax terminal.Syntax
}

// Names returns the formats' names, sorted.
func (f Formats[R]) Names() []string { return slices.Sorted(maps.Keys(f)) }

// Check returns an error if no format has the given name.
func (f Formats[R]) Check(name string) error {
	if f[name].write == nil {
		return fmt.Errorf("unknown format %q; %s", name, suggest.Remedy(name, f.Names()))
	}
	return nil
}

func (f Formats[R]) write(w io.Writer, name string, report R, style terminal.Style) error {
	stream := terminal.NewStream(w, f[name].syntax, style)
	buffered := bufio.NewWriter(stream)
	return cmp.Or(f[name].write(buffered, report), buffered.Flush(), stream.Flush())
}
