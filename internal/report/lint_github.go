package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/lint"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/terminal"
)

// githubAnnotations is how many annotations of each level GitHub keeps for a step.
const githubAnnotations = 10

// GitHub's workflow commands need these escapes. githubMessage has none for line breaks, since terminal.Escape
// has replaced those already.
var (
	githubMessage  = strings.NewReplacer("%", "%25")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C", "\r", "%0D", "\n", "%0A")
	githubCommands = map[krm.Severity]string{krm.Error: "error", krm.Warning: "warning", krm.Info: "notice"}
)

// lintGitHub writes each finding as an annotation, up to GitHub's limit, and writes the rest as plain lines. GitHub
// would drop an annotation past the limit, and the job's log would show its message without the file and line.
func lintGitHub(w io.Writer, l Lint) error {
	var rest []lint.Finding
	counts := map[krm.Severity]int{}
	for _, f := range l.Findings {
		if counts[f.Severity]++; counts[f.Severity] > githubAnnotations {
			rest = append(rest, f)
		} else {
			l.writeAnnotation(w, f)
		}
	}
	if len(rest) > 0 {
		fmt.Fprintf(w, "GitHub shows %d annotations of each level, which leaves %s:\n", githubAnnotations, phrase.Count(len(rest), "more finding"))
	}
	for _, f := range rest {
		f, sentence := l.anchored(f)
		// The severity comes first. A file name at the start of the line could begin with "::", which GitHub
		// would run as a command.
		fmt.Fprintln(w, terminal.Escape(joinWords(": ", string(f.Severity), findingPlace(f), sentence+" ["+f.Rule.ID+"]")))
	}
	return nil
}

func (l Lint) writeAnnotation(w io.Writer, f lint.Finding) {
	f, sentence := l.anchored(f)
	fmt.Fprintf(w, "::%s ", githubCommands[f.Severity])
	if f.File != "" {
		fmt.Fprintf(w, "file=%s,", githubProperty.Replace(f.File))
	}
	if f.Line > 0 {
		fmt.Fprintf(w, "line=%d,col=%d,", f.Line, max(f.Column, 1))
	}
	fmt.Fprintf(w, "title=%s::%s\n", f.Rule.ID, githubMessage.Replace(terminal.Escape(sentence)))
}
