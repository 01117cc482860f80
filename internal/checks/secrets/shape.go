package secrets

import (
	"regexp"
	"slices"
	"strings"
)

const digits = "0123456789"

// example matches what documentation and test modes put into tokens. The long run is
// that of the tokens in GitHub's documentation.
var example = regexp.MustCompile(`(?i)example|placeholder|redacted|dummy|x{6}|0{10}|^[sr]k_test_|16C7e42F292c6912E7710c838347Ae178B4a`)

// issued reports whether a value with a provider's prefix may have come from that
// provider, and is not an example or a name like prf_expand_label_with_context.
func issued(value string) bool {
	return random(value) && !example.MatchString(value)
}

// random reports whether a text switches between digits, lower case and upper case
// more often than names do. A capital that opens a word is no switch.
func random(value string) bool {
	switches := 0
	for i := 1; i < len(value); i++ {
		before, now := classOf[value[i-1]], classOf[value[i]]
		opensWord := now == upper && i+2 < len(value) && classOf[value[i+1]] == lower && classOf[value[i+2]] == lower
		if before != now && before >= digit && now >= digit && (before != upper || now != lower) && !opensWord {
			switches++
		}
	}
	return switches >= 3 || len(value) == awsKeyLength && strings.HasPrefix(value, "AKIA")
}

// awsKeyLength is that of an AWS access key ID, which is in one case and may have no digit.
const awsKeyLength = 20

// distinctive reports whether a value is unlikely to occur in code with another meaning.
func distinctive(value string) bool {
	return random(value) || len(value) >= 20 || strings.ContainsAny(value, digits) && strings.Trim(value, digits) != ""
}

// word matches a run of letters that a person could have written: one case, or a capital and then lower case.
var word = regexp.MustCompile(`[A-Z]?[a-z]{3,}|[A-Z]{4,}`)

// mayBeKey tells a key from a name such as oauth2ClientSecretV1, which is mostly words.
func mayBeKey(value string) bool {
	if !strings.ContainsAny(value, digits+"=+/") {
		return false
	}
	inWords := 0
	for _, letters := range word.FindAllString(value, -1) {
		if pronounceable(letters) {
			inWords += len(letters)
		}
	}
	return inWords*5 < len(value)*3
}

func pronounceable(letters string) bool {
	consonants := strings.FieldsFunc(strings.ToLower(letters), func(r rune) bool { return strings.ContainsRune("aeiouy", r) })
	return len(strings.Join(consonants, ""))*5 <= len(letters)*4 && !slices.ContainsFunc(consonants, func(run string) bool { return len(run) > 3 })
}

// insideBlob reports whether a span is a chance part of longer base64 data, such as an image.
func insideBlob(text string, s span) bool {
	const blob = 48
	start, end := s.start, s.end
	for start > 0 && s.start-start < blob && classOf[text[start-1]] >= base64Sign {
		start--
	}
	for end < len(text) && end-s.end < blob && classOf[text[end]] >= base64Sign {
		end++
	}
	around := text[start:s.start] + text[s.end:end]
	return len(around) >= blob/2 && random(around) && !strings.ContainsAny(s.in(text), "_-.")
}

// class sorts bytes so that each alphabet is a range.
type class byte

const (
	other class = iota
	// escape is what other encodings add to the alphabet of base64.
	escape
	base64Sign
	digit
	lower
	upper
)

var classOf = func() (table [256]class) {
	for c, members := range map[class]string{
		escape: `=_-%\`, base64Sign: "+/", digit: digits,
		lower: "abcdefghijklmnopqrstuvwxyz", upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
	} {
		for _, member := range []byte(members) {
			table[member] = c
		}
	}
	return table
}()

// nextRun returns the first run, from an offset on, of at least so many bytes of a class
// or those above it. It is empty if there is none.
func nextRun(text string, from int, least class, length int) span {
	for from+length <= len(text) {
		// Looking from the far end lets short words be skipped whole.
		gap := from + length - 1
		for gap >= from && classOf[text[gap]] >= least {
			gap--
		}
		if gap < from {
			end := from + length
			for end < len(text) && classOf[text[end]] >= least {
				end++
			}
			return span{from, end}
		}
		from = gap + 1
	}
	return span{}
}
