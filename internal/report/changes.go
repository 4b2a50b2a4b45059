package report

import (
	"fmt"
	"io"

	"github.com/kascade/kascade/internal/filewrite"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/terminal"
)

// listedFiles is the most files that a summary names without --verbose.
const listedFiles = 10

var (
	doneVerbs    = map[filewrite.Action]string{filewrite.Modify: "edited", filewrite.Create: "created", filewrite.Remove: "removed"}
	pendingVerbs = map[filewrite.Action]string{filewrite.Modify: "would edit", filewrite.Create: "would create", filewrite.Remove: "would remove"}
)

// WriteChanged names the files that were written.
func (s Summary) WriteChanged(w io.Writer, changes []filewrite.Change) {
	s.writeFiles(w, changes, doneVerbs, "changed")
}

// WritePending names the files that are not up to date.
func (s Summary) WritePending(w io.Writer, changes []filewrite.Change) {
	s.writeFiles(w, changes, pendingVerbs, "would change")
}

func (s Summary) writeFiles(w io.Writer, changes []filewrite.Change, verbs map[filewrite.Action]string, verdict string) {
	if len(changes) == 0 {
		fmt.Fprintln(w, "every file is up to date")
		return
	}
	rest := ""
	for i, change := range changes {
		if i == listedFiles && !s.Verbose {
			rest = s.Style.Dim(" (--verbose lists them all)")
			break
		}
		fmt.Fprintln(w, verbs[change.Action], terminal.Escape(change.Name))
	}
	fmt.Fprintln(w, phrase.Count(len(changes), "file"), verdict+rest)
}
