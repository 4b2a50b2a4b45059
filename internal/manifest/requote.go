package manifest

import (
	"strconv"
	"strings"

	"github.com/kascade/kascade/internal/diag"
)

// withoutCommands returns the object's document with the same data and no CI log command. It first tries [requote] on
// the given text. If that fails, it writes the object anew, which drops comments, tags and anchors.
func (o *Object) withoutCommands(document string, hasCommand func(string) bool) (string, error) {
	for _, text := range []string{document, string(o.Typed().YAML())} {
		if mended, ok := requote(text, hasCommand); ok {
			return mended, nil
		}
	}
	return "", diag.ErrorAt(o.Root().Position(), "%s "+unwritable, o)
}

// requote rewrites a document so that a CI system finds no log command, such as "::error::" or "##[error]", in it. It
// reports whether the result is free of commands and has the same data.
//
// A string that holds a command is put on a single line in double quotes, so that "::" cannot start a line, and its
// "##" is escaped. In a comment, "##" becomes "# #".
func requote(text string, hasCommand func(string) bool) (string, bool) {
	d := new(document)
	parsed, fault := d.parseText(text)
	if fault != nil {
		return "", false
	}
	s := scanner{parsed, text}
	var out strings.Builder
	copied := 0
	copyUpTo := func(end int) {
		for line := range strings.Lines(text[copied:end]) {
			if hasCommand(line) {
				// It takes two passes, since one turns "###" into "# ##".
				line = strings.ReplaceAll(strings.ReplaceAll(line, "##", "# #"), "##", "# #")
			}
			out.WriteString(line)
		}
	}
	s.eachWrittenScalar(parsed.root, func(n *Node) {
		start, _ := s.content(n)
		end := s.end(n)
		if n.kind != String || start < copied || end < start {
			return
		}
		written := text[start:end]
		copyUpTo(start)
		if hasCommand("key: "+written) || s.startsLine(start) && hasCommand(written) {
			// Every escape that strconv.Quote writes means the same in YAML.
			written = strings.ReplaceAll(strconv.Quote(n.text), "##", `#\u0023`)
		}
		out.WriteString(written)
		copied = end
	})
	copyUpTo(len(text))
	return out.String(), !hasCommand(out.String()) && d.means(out.String(), parsed.root)
}
