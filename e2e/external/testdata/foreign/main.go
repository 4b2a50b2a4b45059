// Command foreign stands for a KRM function that somebody else wrote. It replaces placeholders in its input, such as
// FILL_USER, with what it can see inside its container. It fails if the input holds "please-fail", and hangs on "please-hang".
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"time"
)

func main() {
	data, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	input := string(data)
	writeErr := os.WriteFile("/mounted/started", nil, 0o666)
	switch {
	case strings.Contains(input, "please-fail"):
		log.Fatalf("cannot use this:\n%s", input)
	case strings.Contains(input, "please-hang"):
		time.Sleep(time.Hour)
	}
	note, _ := os.ReadFile("/mounted/note")
	fmt.Print(strings.NewReplacer(
		"FILL_USER", fmt.Sprint("uid-", os.Getuid()),
		"FILL_ENV", "env-"+os.Getenv("DECLARED")+os.Getenv("UNDECLARED"),
		"FILL_NOTE", "note-"+strings.TrimSpace(string(note)),
		"FILL_WRITE", fmt.Sprint("wrote-", writeErr == nil),
	).Replace(input))
}
