// Package manifest reads a ReviewProfile or a run's author as the API server would,
// with the defaults and bounds of the generated definition, but without a cluster.
package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"go.yaml.in/yaml/v2"
	"sigs.k8s.io/json"
	kubeyaml "sigs.k8s.io/yaml"

	"assay.dev/assay/api/v1alpha1"
)

const kind = "ReviewProfile"

// Object is a JSON object.
type Object = map[string]any

// Profile is a ReviewProfile as it was written. An empty one is valid.
type Profile Object

// Find returns the ReviewProfile among a file's YAML documents. Of several, it
// returns the one that a run gets if it names none.
func Find(data []byte) (Profile, error) {
	profiles, err := all(data)
	if err != nil {
		return nil, err
	}
	if len(profiles) == 0 {
		return nil, errors.New(`no document has "kind: ` + kind + `"`)
	}
	if count := len(profiles); count > 1 {
		profiles = slices.DeleteFunc(profiles, func(p Profile) bool {
			metadata, _ := p["metadata"].(Object)
			return metadata["name"] != v1alpha1.DefaultProfile
		})
		if len(profiles) != 1 {
			return nil, fmt.Errorf("there are %d ReviewProfiles; keep one, or name exactly one %q", count, v1alpha1.DefaultProfile)
		}
	}
	if version := profiles[0]["apiVersion"]; version != nil && version != v1alpha1.GroupVersion.String() {
		return nil, fmt.Errorf("apiVersion: must be %s", v1alpha1.GroupVersion)
	}
	return profiles[0], nil
}

// all reads YAML 1.1, as kubectl does.
func all(data []byte) ([]Profile, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.SetStrict(true)
	var profiles []Profile
	for {
		var document any
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return profiles, nil
		} else if err != nil {
			return nil, err
		}
		if fields, _ := document.(map[any]any); fields["kind"] == kind {
			profile, err := asJSON(document)
			if err != nil {
				return nil, err
			}
			profiles = append(profiles, profile)
		}
	}
}

func asJSON(document any) (profile Profile, err error) {
	data, err := yaml.Marshal(document)
	if err != nil {
		return nil, err
	}
	if data, err = kubeyaml.YAMLToJSON(data); err != nil {
		return nil, err
	}
	err = json.UnmarshalCaseSensitivePreserveInts(data, &profile)
	return profile, err
}
