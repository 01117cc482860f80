package secrets

import (
	"regexp"
	"strings"
)

// PrivateKey is the Rule of a key in PEM form.
const PrivateKey = "private-key"

const (
	// keyLine is the least that the first line of a key's body holds.
	keyLine = 32
	// keyGap is the most text between two lines of a key: headers, quotes, indentation or a gutter.
	keyGap = 256
)

var keyHeader = regexp.MustCompile(`-----BEGIN[ A-Z0-9_-]{0,40}PRIVATE KEY(?: BLOCK)?-----`)

// privateKeys finds keys in PEM form, whole or cut short. Only their base64 is secret,
// so the code that quotes a key, or merely names its header, stays readable.
func privateKeys(text string) []hit {
	var hits []hit
	headers := keyHeader.FindAllStringIndex(text, -1)
	for i, header := range headers {
		end := len(text)
		if i+1 < len(headers) {
			end = headers[i+1][0]
		}
		footer := strings.Index(text[header[1]:end], "-----END")
		if footer >= 0 {
			end = header[1] + footer
		}
		if parts := keyBody(text[:end], header[1], footer >= 0); len(parts) > 0 {
			h := hit{rule: PrivateKey, parts: parts}
			// The shortest real key, of Ed25519, has 64 characters. Documentation cuts keys short with dots.
			h.provider = len(h.value(text)) >= 64 && !strings.Contains(text[h.parts[0].start:min(end, h.extent().end+8)], "...")
			hits = append(hits, h)
		}
	}
	return hits
}

// keyBody returns the lines of the key that starts at an offset. If closed is true,
// the text ends where the key's footer starts.
func keyBody(text string, from int, closed bool) []span {
	var parts, short []span
	last := from
	for run := nextRun(text, from, base64Sign, 2); run.end > 0 && run.start-last <= keyGap; run = nextRun(text, run.end, base64Sign, 2) {
		if text[run.start-1] == '\\' && classOf[text[run.start]] == lower {
			run.start++ // the n of \n
		}
		run.end = len(text) - len(strings.TrimLeft(text[run.end:], "="))
		switch value := run.in(text); {
		case len(value) >= keyLine && (len(parts) > 0 || random(value) || strings.Contains(value, "AAAA")):
			parts, short, last = append(append(parts, short...), run), nil, run.end
		case len(parts) > 0 && keyScrap(value):
			short = append(short, run)
		}
	}
	if closed && len(text)-last <= keyGap {
		parts = append(parts, short...)
	}
	return parts
}

// keyScrap tells a short piece of a key from a line number or a word of the code around it.
func keyScrap(value string) bool {
	name := strings.Trim(value, digits+"+") == "" || value[1:] == strings.ToLower(value[1:]) && len(value)%4 != 0
	return len(value) >= 4 && !name
}
