package main

import (
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/rogpeppe/go-internal/testscript"
)

// serve is the script command "serve FOLDER". It serves the folder over HTTP on loopback, and puts the URL in
// $SERVER. Any request creates the file "requested", so that a script can tell whether kascade connected.
func serve(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: serve FOLDER")
	}
	files, mark := http.FileServer(http.Dir(ts.MkAbs(args[0]))), ts.MkAbs("requested")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := os.WriteFile(mark, nil, 0o600); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		files.ServeHTTP(w, r)
	}))
	ts.Defer(server.Close)
	ts.Setenv("SERVER", server.URL)
}
