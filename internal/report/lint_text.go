package report

import (
	"fmt"
	"io"
	"strconv"

	"golang.org/x/text/width"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/lint/rules"
	"github.com/kascade/kascade/internal/terminal"
)

func lintText(w io.Writer, l Lint) error {
	for _, f := range l.Findings {
		severity := l.Style.Yellow(string(f.Severity) + ":")
		if f.Severity == krm.Error {
			severity = l.Style.Red(string(f.Severity) + ":")
		}
		fmt.Fprintf(w, "%s %s %s\n", joinWords(": ", terminal.Escape(findingPlace(f)), severity), terminal.Escape(f.Message), l.Style.Dim("["+f.Rule.ID+"]"))
		if subject := f.Subject(); subject != "" {
			fmt.Fprintf(w, "  in %s\n", terminal.Escape(subject))
		}
		if excerpt, ok := f.Excerpt(); ok {
			before, rest := clipAround(excerpt)
			number := strconv.Itoa(f.Line)
			fmt.Fprintf(w, "  %s | %s%s\n  %*s | %*s^\n", number, before, rest, len(number), "", cells(before), "")
		}
		if _, err := fmt.Fprintf(w, "  fix: %s\n\n", terminal.Escape(f.Fix)); err != nil {
			return err
		}
	}
	return nil
}

// clipAround splits a source line at the finding's column, and cuts both halves so that the line fits a terminal.
func clipAround(excerpt rules.Excerpt) (before, rest string) {
	const reach = 70
	line, at := excerpt.Text, excerpt.At
	start, split, end, count := 0, len(line), len(line), 0
	for offset := range line {
		switch count++; count - 1 {
		case at - reach:
			start = offset
		case at:
			split = offset
		case at + reach:
			end = offset
		}
		if end < len(line) {
			break
		}
	}
	before, rest = terminal.Escape(line[start:split]), terminal.Escape(line[split:end])
	if start > 0 || excerpt.Clipped {
		before = "..." + before
	}
	if end < len(line) {
		rest += "..."
	}
	return before, rest
}

// cells returns the width of text on a terminal.
func cells(text string) int {
	count := 0
	for _, r := range text {
		count++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			count++
		}
	}
	return count
}
