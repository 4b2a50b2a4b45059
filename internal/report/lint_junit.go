package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/kascade/kascade/internal/lint/rules"
	"github.com/kascade/kascade/internal/terminal"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// lintJUnit writes a test case for each finding. A finding below the --fail-on level becomes a case that
// passes, with the finding as its output.
func lintJUnit(w io.Writer, l Lint) error {
	suite := junitSuite{junitCounts: junitCounts{Name: "kascade lint"}}
	seen := map[string]int{}
	for _, f := range l.Findings {
		place := findingPlace(f)
		f, sentence := l.anchored(f)
		path := terminal.Escape(f.File)
		test := junitCase{Name: terminal.Escape(strings.TrimSuffix(f.Rule.ID+": "+f.Subject(), ": ")), Class: path, File: path, Line: f.Line}
		// GitLab shows only one of the tests that share a name.
		if seen[path+test.Name]++; seen[path+test.Name] > 1 {
			test.Name += fmt.Sprintf(" (%d)", seen[path+test.Name])
		}
		problem := &junitProblem{terminal.Escape(f.Message), string(f.Severity), terminal.Escape(joinWords(": ", place, sentence))}
		switch {
		case f.Rule == rules.Unreadable:
			test.Error = problem
			suite.Errors++
		case l.FailOn.Fails(f):
			test.Failure = problem
			suite.Failures++
		default:
			test.Output = problem.Type + ": " + problem.Text
		}
		suite.Cases = append(suite.Cases, test)
	}
	if len(suite.Cases) == 0 { // Some CI services treat a report that has no test case as a broken run.
		suite.Cases = []junitCase{{Name: "no findings", Class: suite.Name}}
	}
	suite.Tests = len(suite.Cases)
	text, err := xml.MarshalIndent(junitSuites{junitCounts: suite.junitCounts, Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
