package checks

import (
	"archive/zip"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
)

// flaw is an advisory about an npm package, which affects every version before fixed.
type flaw struct {
	id, name, fixed, severity string
	// affected is what the API answers by, so that it shares no logic with the offline search.
	affected  []string
	aliases   []string
	withdrawn bool
}

func (f flaw) record() map[string]any {
	events := []any{map[string]string{"introduced": "0"}}
	if f.fixed != "" {
		events = append(events, map[string]string{"fixed": f.fixed})
	}
	record := map[string]any{
		"id": f.id, "aliases": f.aliases, "summary": "A flaw", "database_specific": map[string]any{"severity": f.severity},
		"affected": []any{map[string]any{
			"package": map[string]string{"ecosystem": "npm", "name": f.name},
			"ranges":  []any{map[string]any{"type": "SEMVER", "events": events}},
		}},
	}
	if f.withdrawn {
		record["withdrawn"] = "2026-01-01T00:00:00Z"
	}
	return record
}

// osvAPI stands in for OSV's service. It refuses what the service refuses, gives only
// IDs in a batch, and ends a page after each of them.
type osvAPI struct {
	*httptest.Server
	flaws []flaw

	mu    sync.Mutex
	asked []string
}

func newOSVAPI(t *testing.T, flaws []flaw) *osvAPI {
	api, mux := &osvAPI{flaws: flaws}, http.NewServeMux()
	mux.HandleFunc("POST /v1/querybatch", api.batch)
	mux.HandleFunc("GET /v1/vulns/{id}", func(w http.ResponseWriter, r *http.Request) {
		if i := slices.IndexFunc(flaws, func(f flaw) bool { return f.id == r.PathValue("id") }); i >= 0 {
			_ = json.NewEncoder(w).Encode(flaws[i].record())
			return
		}
		http.NotFound(w, r)
	})
	api.Server = httptest.NewServer(mux)
	t.Cleanup(api.Close)
	return api
}

func (api *osvAPI) batch(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Queries []struct {
			Package   struct{ Name, Ecosystem string }
			Version   string
			PageToken string `json:"page_token"`
		}
	}
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if decoder.Decode(&request) != nil || len(request.Queries) > 1000 {
		http.Error(w, "invalid batch", http.StatusBadRequest)
		return
	}
	api.mu.Lock()
	defer api.mu.Unlock()
	var results []map[string]any
	for _, q := range request.Queries {
		if q.Package.Name == "" || q.Package.Ecosystem != "npm" || q.Version == "" {
			http.Error(w, "invalid query", http.StatusBadRequest)
			return
		}
		api.asked = append(api.asked, q.Package.Name+"@"+q.Version)
		hits := slices.DeleteFunc(slices.Clone(api.flaws), func(f flaw) bool {
			return f.withdrawn || f.name != q.Package.Name || !slices.Contains(f.affected, q.Version)
		})
		page, _ := strconv.Atoi(q.PageToken)
		result := map[string]any{}
		if page < len(hits) {
			result["vulns"] = []any{map[string]string{"id": hits[page].id, "modified": "2026-01-01T00:00:00Z"}}
		}
		if page+1 < len(hits) {
			result["next_page_token"] = strconv.Itoa(page + 1)
		}
		results = append(results, result)
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"results": results})
}

// osvCopy writes a copy of the database, and returns its directory.
func osvCopy(t *testing.T, flaws []flaw) string {
	g, directory := NewWithT(t), t.TempDir()
	g.Expect(os.Mkdir(filepath.Join(directory, "npm"), 0o700)).To(Succeed())
	file, err := os.Create(filepath.Join(directory, "npm", "all.zip"))
	g.Expect(err).NotTo(HaveOccurred())
	archive := zip.NewWriter(file)
	for _, f := range flaws {
		entry, err := archive.Create(f.id + ".json")
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(json.NewEncoder(entry).Encode(f.record())).To(Succeed())
	}
	g.Expect(archive.Close()).To(Succeed())
	g.Expect(file.Close()).To(Succeed())
	return directory
}
