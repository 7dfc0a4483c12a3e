package importer

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/assetfs"
	"rendercap/internal/jsonx"
)

// readNames reads a JSON object from id to name, and returns it with each id in plain decimal.
func readNames(path string) (map[string]string, error) {
	data, err := assetfs.ReadFile(path, "")
	if err != nil {
		return nil, err
	}
	names, err := parseNames(data)
	return names, jsonx.In(path, err)
}

func parseNames(data []byte) (map[string]string, error) {
	var written map[string]string
	if err := jsonx.Unmarshal(data, &written); err != nil {
		return nil, err
	}
	if written == nil {
		return nil, jsonx.At(data, "", `want an object from id to name, such as {"13": "wheel"}`)
	}
	names := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(written)) {
		at := string(jsontext.Pointer("").AppendToken(key))
		id, err := strconv.ParseUint(key, 10, 32)
		if hex, ok := strings.CutPrefix(key, "#"); ok && len(hex) == 6 {
			id, err = strconv.ParseUint(hex, 16, 32)
		}
		if err != nil {
			return nil, jsonx.At(data, at, "the key is not an id; want a whole number from 0 to 4294967295, or #RRGGBB")
		}
		plain := strconv.FormatUint(id, 10)
		if other, twice := names[plain]; twice {
			return nil, jsonx.At(data, at, fmt.Sprintf("id %d is already named %q", id, other))
		}
		names[plain] = written[key]
	}
	return names, nil
}
