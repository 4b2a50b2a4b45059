package fetch

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/opencontainers/go-digest"

	"github.com/kascade/kascade/internal/source/remote"
)

// resolveFile downloads a file. If the download fails or gives an HTML page, and ref.Name holds the address of a Git
// repository, it resolves that repository instead.
func (f *Fetcher) resolveFile(ctx context.Context, ref remote.Ref) (content, error) {
	data, err := f.download(ctx, f.client, ref.URL, "copy the file into the repository")
	isPage := strings.HasPrefix(http.DetectContentType(data), "text/html")
	if ref.Name != "" && (err != nil || isPage) {
		found, gitErr := f.resolveGit(ctx, remote.Ref{Kind: remote.Git, URL: ref.Name, Version: ref.Version, SkipSubmodules: ref.SkipSubmodules})
		if gitErr != nil {
			return content{}, fmt.Errorf("it serves no file, and as a repository: %w", gitErr)
		}
		return found, nil
	}
	return content{
		remote.Resolution{Identity: "file " + digest.FromBytes(data).String(), Moves: true},
		func(folder *os.Root) error { return folder.WriteFile(remote.FileName, data, readOnly) },
	}, err
}
