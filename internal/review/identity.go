package review

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
)

// Identify bounds a finding's text and gives it its identity.
//
// The fingerprint comes from the path, the enclosing declaration and the quoted
// code, and for a check from its rule, so it survives moved lines and new
// wording. The ID also tells apart two findings about the same code.
func Identify(f Finding) Finding {
	f.Title, f.Body = Clip(f.Title, MaxTitle), Clip(f.Body, MaxBody)
	f.Rule = Clip(f.Rule, MaxTitle)
	rule := ""
	if f.Tier != 0 {
		rule = f.Source + "/" + f.Rule
	}
	f.Fingerprint = Digest(f.Path, f.Declaration, squeeze(f.Quote), rule)[:32]
	f.ID = Digest(f.Fingerprint, f.Source, string(f.Side), strconv.Itoa(f.StartLine), f.Title)[:12]
	return f
}

// Digest hashes a list of texts to 64 hex digits. No two lists share an encoding.
func Digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(hash, "%d:%s", len(part), part) // a hash never fails to write
	}
	return hex.EncodeToString(hash.Sum(nil))
}
