package terminal

import (
	"bytes"
	"io"
	"strings"
	"sync"
)

// Stream is a writer that escapes terminal control codes and CI log commands. Each of kascade's commands writes its
// stdout and stderr through a Stream. It passes on only whole lines, so call Flush at the end.
type Stream struct {
	w      io.Writer
	syntax Syntax
	colour bool

	lock    sync.Mutex
	pending []byte
}

// NewStream returns a stream that writes to w. If w is itself a Stream, the new stream writes to the writer under it,
// so nothing is escaped twice. The colour codes of [Style] pass through only if style has colour and syntax is Text.
func NewStream(w io.Writer, syntax Syntax, style Style) *Stream {
	return &Stream{w: Verbatim(w), syntax: syntax, colour: syntax == Text && style.Colour}
}

// Verbatim returns the writer under a Stream. It is for data that another program must get byte for byte.
func Verbatim(w io.Writer) io.Writer {
	if stream, ok := w.(*Stream); ok {
		return stream.w
	}
	return w
}

// Unwrap returns the writer under the stream.
func (s *Stream) Unwrap() io.Writer { return s.w }

func (s *Stream) Write(data []byte) (int, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	whole := bytes.LastIndexByte(data, '\n') + 1
	if whole > 0 {
		s.pending = append(s.pending, data[:whole]...)
		if err := s.writePending(); err != nil {
			return 0, err
		}
	}
	s.pending = append(s.pending, data[whole:]...)
	return len(data), nil
}

// Flush writes a last line that has no line feed.
func (s *Stream) Flush() error {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.writePending()
}

func (s *Stream) writePending() error {
	if len(s.pending) == 0 {
		return nil
	}
	var out bytes.Buffer
	for line := range strings.Lines(string(s.pending)) {
		text, ending := CutLineEnding(line)
		out.WriteString(s.syntax.escapeLine(text, s.colour))
		out.WriteString(ending)
	}
	s.pending = s.pending[:0]
	_, err := s.w.Write(out.Bytes())
	return err
}

// CutLineEnding separates a line from its LF or CRLF, if it has one.
func CutLineEnding(line string) (text, ending string) {
	text, ended := strings.CutSuffix(line, "\n")
	if ended {
		text = strings.TrimSuffix(text, "\r")
	}
	return text, line[len(text):]
}
