package cli

import (
	"github.com/spf13/cobra"

	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/source/remote/fetch"
	"github.com/kascade/kascade/internal/workspace"
)

// cacheFlags say where remote charts and bases are kept, and where they may come from.
type cacheFlags struct {
	dir   string
	hosts []string
}

func (c *cacheFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.dir, "cache", "", "keep fetched charts and bases in this `DIR` (default kascade in your cache folder)")
	cmd.Flags().StringSliceVar(&c.hosts, "allow-host", nil, "under fetch or --allow-remote, connect only to this `HOST`, redirects included; may be repeated")
	completeFolders(cmd, "cache")
	complete(cmd, "allow-host")
}

func (c *cacheFlags) open(refresh bool) *remote.Cache {
	if c.dir == "" {
		return &remote.Cache{Dir: remote.DefaultDir(), Refresh: refresh}
	}
	return &remote.Cache{Dir: workspace.Absolute(c.dir), Refresh: refresh}
}

func (c *cacheFlags) applyTo(o *source.Options, cmd *cobra.Command) error {
	cache := c.open(false)
	o.Cache, o.CacheDir = cache, cache.Folder()
	if o.AllowRemote && len(c.hosts) > 0 {
		// The git that kustomize runs would follow redirects and submodules to any host. kascade therefore
		// fetches remote bases with its own fetcher, which obeys --allow-host.
		o.AllowRemote, o.OpenBase = false, fetch.New(c.open(true), c.hosts).Opener(cmd.Context())
	}
	return flagError("allow-host", fetch.Hosts(c.hosts).Check())
}
