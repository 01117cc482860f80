package owned

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
)

// Pack encodes a value as it is stored in a ConfigMap: gzipped JSON.
func Pack(value any) ([]byte, error) {
	var buffer bytes.Buffer
	writer := gzip.NewWriter(&buffer)
	err := errors.Join(json.NewEncoder(writer).Encode(value), writer.Close())
	return buffer.Bytes(), err
}

// Unpack decodes what Pack wrote.
func Unpack(content []byte, into any) error {
	reader, err := gzip.NewReader(bytes.NewReader(content))
	if err != nil {
		return err
	}
	return json.NewDecoder(reader).Decode(into)
}
