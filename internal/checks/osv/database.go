package osv

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxArchiveBytes is several times the size of the largest ecosystem's archive.
const maxArchiveBytes = 2 << 30

func searchDatabase(ctx context.Context, database string, packages []Package) (Advisories, error) {
	s := search{wanted: map[Package][]Package{}, found: Advisories{}}
	ecosystems := map[string]bool{}
	for _, p := range packages {
		s.wanted[p.Unversioned()] = append(s.wanted[p.Unversioned()], p)
		ecosystems[p.Ecosystem] = true
	}
	var faults []error
	for _, ecosystem := range slices.Sorted(maps.Keys(ecosystems)) {
		if err := s.ecosystem(ctx, database, ecosystem); err != nil {
			faults = append(faults, fmt.Errorf("%s/all.zip: %w", ecosystem, err))
		}
	}
	return s.found, errors.Join(faults...)
}

// search reads archives one record at a time, and keeps only those that apply.
type search struct {
	// wanted lists the versions under each unversioned package.
	wanted map[Package][]Package
	found  Advisories
}

func (s *search) ecosystem(ctx context.Context, database, ecosystem string) error {
	if !strings.HasPrefix(database, "http://") && !strings.HasPrefix(database, "https://") {
		return s.archive(ctx, filepath.Join(database, ecosystem, "all.zip"), ecosystem)
	}
	body, err := fetch(ctx, http.DefaultClient, strings.TrimRight(database, "/")+"/"+ecosystem+"/all.zip", nil)
	if err != nil {
		return err
	}
	defer body.Close()
	// An archive's index is at its end, and the whole is too large to hold in memory.
	file, err := os.CreateTemp("", "assay-osv-*.zip")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	size, err := io.Copy(file, io.LimitReader(body, maxArchiveBytes))
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if size == maxArchiveBytes {
		return fmt.Errorf("it is larger than %d GiB", maxArchiveBytes>>30)
	}
	return s.archive(ctx, file.Name(), ecosystem)
}

func (s *search) archive(ctx context.Context, name, ecosystem string) error {
	archive, err := zip.OpenReader(name)
	if err != nil {
		return err
	}
	defer archive.Close()
	records, fault := 0, error(nil)
	for _, entry := range archive.File {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if !strings.HasSuffix(entry.Name, ".json") {
			continue
		}
		records++
		record, err := readRecord(entry)
		if err != nil {
			err = fmt.Errorf("%s: %w", entry.Name, err)
		} else if record.Withdrawn == "" {
			err = s.match(record, ecosystem)
		}
		fault = cmp.Or(fault, err)
	}
	if records == 0 {
		return errors.New("it holds no records")
	}
	return fault
}

func readRecord(entry *zip.File) (*Record, error) {
	content, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	data, err := io.ReadAll(io.LimitReader(content, maxAnswerBytes))
	if err != nil {
		return nil, err
	}
	record := &Record{}
	return record, json.Unmarshal(data, record)
}

// match files a record under the wanted versions that it applies to. A record
// about two ecosystems is in both archives, and counts in each for its own.
func (s *search) match(record *Record, ecosystem string) error {
	var unsure error
	seen := map[Package]bool{}
	for _, a := range record.Affected {
		name := a.name()
		if seen[name] || name.Ecosystem != ecosystem {
			continue
		}
		seen[name] = true
		for _, p := range s.wanted[name] {
			applies, err := record.affects(p)
			if applies {
				s.found[p] = append(s.found[p], record)
			}
			unsure = cmp.Or(unsure, err)
		}
	}
	return unsure
}
