package lockfile

import (
	"cmp"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

func parseGoMod(text string, add func(name, version string)) error {
	file, err := modfile.Parse("go.mod", []byte(text), nil)
	if err != nil {
		return err
	}
	replaced := map[module.Version]module.Version{}
	for _, replace := range file.Replace {
		replaced[replace.Old] = replace.New
	}
	for _, require := range file.Require {
		used := cmp.Or(replaced[require.Mod], replaced[module.Version{Path: require.Mod.Path}], require.Mod)
		add(used.Path, used.Version)
	}
	return nil
}
