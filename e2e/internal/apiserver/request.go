package apiserver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

// Request is one call to the API, as an administrator.
type Request struct {
	Method      string
	Path        string // Path may have a query, as in "/api/v1/namespaces?dryRun=All".
	ContentType string // ContentType defaults to JSON.
	Body        []byte
}

// Response is the server's answer, whether it accepts or rejects.
type Response struct {
	StatusCode int
	Body       []byte
	Warnings   []string // Warnings holds the Warning headers, as they were sent.
}

// OK reports whether the server accepted the request.
func (r Response) OK() bool {
	return r.StatusCode >= http.StatusOK && r.StatusCode < http.StatusMultipleChoices
}

// Message returns the server's reason for a rejection, or else the whole body.
func (r Response) Message() string {
	var status struct{ Message string }
	if json.Unmarshal(r.Body, &status) == nil && status.Message != "" {
		return status.Message
	}
	return string(r.Body)
}

// Do sends a request to the server. If the server rejects the request, Do returns that Response and no error.
func (s *Server) Do(ctx context.Context, r Request) (Response, error) {
	request, err := http.NewRequestWithContext(ctx, r.Method, s.URL+r.Path, bytes.NewReader(r.Body))
	if err != nil {
		return Response{}, err
	}
	request.Header.Set("Authorization", "Bearer "+s.token)
	request.Header.Set("Content-Type", cmp.Or(r.ContentType, "application/json"))
	response, err := s.client.Do(request)
	if err != nil {
		return Response{}, err
	}
	body, err := io.ReadAll(response.Body)
	return Response{StatusCode: response.StatusCode, Body: body, Warnings: response.Header.Values("Warning")},
		errors.Join(err, response.Body.Close())
}

// MustDo is Do, and fails the test unless the server accepts the request.
func (s *Server) MustDo(t testing.TB, r Request) {
	t.Helper()
	response, err := s.Do(t.Context(), r)
	require.NoError(t, err)
	require.True(t, response.OK(), response.Message())
}

// Get decodes the JSON at an API path into target.
func (s *Server) Get(ctx context.Context, path string, target any) error {
	body, err := s.fetch(ctx, path)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, target)
}

// List returns the items of the collection at an API path, such as "/api/v1/pods".
func List[Item any](t testing.TB, s *Server, path string) []Item {
	t.Helper()
	var list struct{ Items []Item }
	require.NoError(t, s.Get(t.Context(), path, &list))
	return list.Items
}

// fetch returns the body at an API path. Unlike Do, it treats a rejection as an error.
func (s *Server) fetch(ctx context.Context, path string) ([]byte, error) {
	response, err := s.Do(ctx, Request{Method: http.MethodGet, Path: path})
	if err == nil && !response.OK() {
		err = fmt.Errorf("GET %s: %s", path, response.Message())
	}
	return response.Body, err
}
