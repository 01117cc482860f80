package forge

import (
	"net/url"
	"strings"

	"assay.dev/assay/internal/review"
)

// cloneURL is what a clone URL says of the forge.
type cloneURL struct {
	// origin is the web server's likely address, and host its name.
	origin, host string
	// path has no outer slashes and no ".git".
	path string
	ssh  bool
}

// location is a repository as the API knows it.
type location struct {
	// api is the API's base, without a final slash.
	api string
	// path is the owner or groups, then the name.
	path string
}

func (l location) ownerAndName() (owner, name string) {
	owner, name, _ = strings.Cut(l.path, "/")
	return owner, name
}

// locate leaves the URLs out of its errors, as they may hold a password.
func locate(kind kind, config Config) (location, error) {
	clone, ok := parseCloneURL(strings.TrimSpace(config.URL))
	if !ok {
		return location{}, review.Fail(review.RepositoryUnreachable, "the repository's URL names no owner and repository; write it like https://git.example.com/acme/shop.git")
	}
	apiURL := strings.TrimRight(strings.TrimSpace(config.APIURL), "/")
	if apiURL != "" {
		parsed, err := url.Parse(apiURL)
		if err != nil || !isWeb(parsed) || parsed.Host == "" || parsed.User != nil || strings.ContainsAny(apiURL, "?#") {
			return location{}, review.Fail(review.RepositoryUnreachable, "apiURL must be an http or https URL without credentials or a query, like https://git.example.com/api/v4")
		}
	}
	return kind.locate(clone, apiURL), nil
}

func isWeb(u *url.URL) bool { return u.Scheme == "http" || u.Scheme == "https" }

func parseCloneURL(text string) (cloneURL, bool) {
	if !strings.Contains(text, "://") {
		host, path, _ := strings.Cut(text, ":")
		if strings.Contains(host, "/") { // a local path, to git
			return cloneURL{}, false
		}
		text = "ssh://" + host + "/" + path
	}
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || (!isWeb(parsed) && parsed.Scheme != "ssh") {
		return cloneURL{}, false
	}
	clone := cloneURL{
		origin: parsed.Scheme + "://" + parsed.Host,
		host:   strings.ToLower(parsed.Hostname()),
		path:   strings.TrimSuffix(strings.Trim(parsed.Path, "/"), ".git"),
		ssh:    parsed.Scheme == "ssh",
	}
	if clone.ssh {
		clone.origin = "https://" + strings.TrimSuffix(parsed.Host, ":"+parsed.Port()) // the port is SSH's
	}
	segments := strings.Split(clone.path, "/")
	for _, segment := range segments {
		if segment == "" || segment == "." || segment == ".." {
			return cloneURL{}, false
		}
	}
	return clone, len(segments) >= 2
}

// splitOwned splits the path for a forge without nested groups, where all before
// the owner is the prefix that the server is mounted under.
func (c cloneURL) splitOwned() (root, path string) {
	segments := strings.Split(c.path, "/")
	cut := len(segments) - 2
	return strings.Join(append([]string{c.origin}, segments[:cut]...), "/"), strings.Join(segments[cut:], "/")
}
