package reviewer

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
)

// An answer is the JSON object in a reply. Models get types wrong, so each
// field is read on its own.
type answer map[string]any

// text reads a field that should be a string. Anything else is kept as JSON.
func (a answer) text(key string) string {
	switch value := a[key].(type) {
	case nil:
		return ""
	case string:
		return value
	default:
		return literal(value)
	}
}

// landmark matches the start of a JSON object, and the tags with which models
// open and close their reasoning.
var landmark = regexp.MustCompile(`(?i)\{` +
	`|(<(?:think|thinking|thought|reasoning)>|\[think\]|<\|channel\|>analysis)` +
	`|(</(?:think|thinking|thought|reasoning)>|\[/think\]|<\|channel\|>final)`)

// findAnswer returns the final answer in a reply: the last JSON object, outside
// reasoning, that has the key. Where it is in doubt it returns nil, because
// asking again costs a call and a wrong guess may call faulty code clean.
//
// An object that the model was shown is an echo, not an answer. Otherwise a
// change could carry its own clean review.
func findAnswer(reply, key string, shown func(object string) bool) answer {
	var found answer
	var tail string
	fullest, reasoning := 0, false
	for rest := reply; ; {
		at := landmark.FindStringSubmatchIndex(rest)
		if at == nil {
			break
		}
		if opens, closes := at[2] >= 0, at[4] >= 0; opens || closes {
			// Some chat templates open the reasoning themselves, so a closing tag
			// disowns all that came before it.
			if closes {
				found, fullest = nil, 0
			}
			reasoning, rest = opens, rest[at[1]:]
			continue
		}
		object, size := decodeObject(rest[at[0]:])
		source := rest[at[0] : at[0]+size]
		rest = rest[at[0]+size:]
		if _, has := object[key]; has && !reasoning && !shown(source) {
			found, tail, fullest = object, rest, max(fullest, len(object))
		}
	}
	// A later, broken attempt makes this one a draft; an earlier, fuller one may
	// make it an afterthought.
	if strings.Contains(tail, `"`+key+`":`) || len(found) < fullest {
		return nil
	}
	return found
}

// decodeObject reads the object that text starts with, and says how many bytes
// it took. Broken JSON is passed over up to its fault, so no byte is read twice.
func decodeObject(text string) (answer, int) {
	var object answer
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&object)
	if err == nil {
		return object, int(decoder.InputOffset())
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, max(int(syntax.Offset)-1, 1)
	}
	return nil, len(text)
}
