package osv

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"assay.dev/assay/internal/transport"
)

const (
	// maxBatch and maxAnswerBytes are the service's own limits.
	maxBatch       = 1000
	maxAnswerBytes = 32 << 20
	// maxPages stops a service that never reaches its last page.
	maxPages        = 100
	parallelFetches = 8
)

type query struct {
	Package struct {
		Name      string `json:"name"`
		Ecosystem string `json:"ecosystem"`
	} `json:"package"`
	Version   string `json:"version"`
	PageToken string `json:"page_token,omitempty"`
}

func askAPI(ctx context.Context, base string, packages []Package) (Advisories, error) {
	base = strings.TrimSuffix(strings.TrimRight(base, "/"), "/v1")
	ids := map[Package][]string{}
	for batch := range slices.Chunk(packages, maxBatch) {
		if err := queryBatch(ctx, base, batch, ids); err != nil {
			return nil, err
		}
	}
	records, err := fetchRecords(ctx, base, ids)
	if err != nil {
		return nil, err
	}
	found := Advisories{}
	for p, list := range ids {
		slices.Sort(list)
		for _, id := range slices.Compact(list) {
			if records[id].Withdrawn == "" {
				found[p] = append(found[p], records[id])
			}
		}
	}
	return found, nil
}

// queryBatch adds the IDs of each package's records. It asks again for those with a further page.
func queryBatch(ctx context.Context, base string, packages []Package, ids map[Package][]string) error {
	queries := make([]query, len(packages))
	for i, p := range packages {
		queries[i].Package.Name, queries[i].Package.Ecosystem, queries[i].Version = p.Name, p.Ecosystem, p.Version
	}
	for page := 0; len(queries) > 0; page++ {
		if page == maxPages {
			return fmt.Errorf("the service still had more after %d pages", maxPages)
		}
		var answer struct {
			Results []struct {
				Vulns         []struct{ ID string } `json:"vulns"`
				NextPageToken string                `json:"next_page_token"`
			} `json:"results"`
		}
		body, err := json.Marshal(map[string]any{"queries": queries})
		if err != nil {
			return err
		}
		if err := call(ctx, base+"/v1/querybatch", body, &answer); err != nil {
			return err
		}
		if len(answer.Results) != len(queries) {
			return fmt.Errorf("the service answered %d of %d queries", len(answer.Results), len(queries))
		}
		var again []query
		for i, result := range answer.Results {
			q := queries[i]
			p := Package{q.Package.Ecosystem, q.Package.Name, q.Version}
			for _, vuln := range result.Vulns {
				ids[p] = append(ids[p], vuln.ID)
			}
			if q.PageToken = result.NextPageToken; q.PageToken != "" {
				again = append(again, q)
			}
		}
		queries = again
	}
	return nil
}

func fetchRecords(ctx context.Context, base string, ids map[Package][]string) (map[string]*Record, error) {
	records := map[string]*Record{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelFetches)
	for _, list := range ids {
		for _, id := range list {
			if records[id] != nil {
				continue
			}
			record := &Record{}
			records[id] = record
			group.Go(func() error {
				if err := call(ctx, base+"/v1/vulns/"+url.PathEscape(id), nil, record); err != nil || record.ID != "" {
					return err
				}
				return fmt.Errorf("the service's record of %s is empty", id)
			})
		}
	}
	return records, group.Wait()
}

func call(ctx context.Context, address string, body []byte, answer any) error {
	// A redirect must not take the names to a host that the profile does not name.
	response, err := fetch(ctx, transport.Client(http.DefaultTransport), address, body)
	if err != nil {
		return err
	}
	defer response.Close()
	if err := json.NewDecoder(io.LimitReader(response, maxAnswerBytes)).Decode(answer); err != nil {
		return fmt.Errorf("the answer is not OSV's: %w", err)
	}
	return nil
}
