// Package ci_test runs the scripts of the GitHub Action and the GitLab template on real repositories,
// against a local stand-in for the comment APIs.
package ci_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
)

const (
	token  = "the-token"
	marker = "<!-- kascade plan -->"
)

type comment struct{ author, body string }

// service is a stand-in for the comment APIs of both GitHub and GitLab. It holds the comments of pull request 7.
type service struct {
	url string

	mutex    sync.Mutex
	comments []comment
	// refused is an HTTP method, such as POST, that the service answers with 403 Forbidden.
	refused string
}

func newService(t *testing.T, comments ...comment) *service {
	t.Helper()
	s, mux := &service{comments: comments}, http.NewServeMux()
	const issues, notes = "/repos/shop/fleet/issues", "/projects/1/merge_requests/7/notes"
	mux.HandleFunc("GET "+issues+"/7/comments", s.list("user", "login"))
	mux.HandleFunc("POST "+issues+"/7/comments", s.write("github-actions[bot]"))
	mux.HandleFunc("PATCH "+issues+"/comments/{id}", s.write("github-actions[bot]"))
	mux.HandleFunc("GET "+notes, s.list("author", "username"))
	mux.HandleFunc("POST "+notes, s.write("project_1_bot"))
	mux.HandleFunc("PUT "+notes+"/{id}", s.write("project_1_bot"))
	mux.HandleFunc("GET /user", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Private-Token") == "" { // GitHub refuses GET /user to a workflow's token.
			w.WriteHeader(http.StatusForbidden)
			return
		}
		_, _ = w.Write([]byte(`{"username": "project_1_bot"}`))
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		isKnown := r.Header.Get("Private-Token") == token || r.Header.Get("Authorization") == "Bearer "+token
		if !isKnown || r.Method == s.refused && r.URL.Path != "/user" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *service) list(userKey, nameKey string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.FormValue("per_page"))
		page, _ := strconv.Atoi(r.FormValue("page"))
		items := []map[string]any{}
		for i := (page - 1) * size; i < min(page*size, len(s.comments)); i++ {
			items = append(items, map[string]any{"id": i, "body": s.comments[i].body, userKey: map[string]string{nameKey: s.comments[i].author}})
		}
		_ = json.NewEncoder(w).Encode(items)
	}
}

// write returns a handler that adds or edits a comment. It lets the caller edit anybody's comment, as a maintainer's token can.
func (s *service) write(author string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Body string }
		if json.NewDecoder(r.Body).Decode(&request) != nil || r.Header.Get("Content-Type") != "application/json" {
			w.WriteHeader(http.StatusBadRequest)
		} else if id, err := strconv.Atoi(r.PathValue("id")); err == nil {
			s.comments[id].body = request.Body
		} else {
			s.comments = append(s.comments, comment{author, request.Body})
		}
	}
}

func (s *service) refuse(method string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.refused = method
}

func (s *service) all() []comment {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.comments)
}
