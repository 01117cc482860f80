// Package planted makes fake secrets at run time, for tests that look for leaks.
package planted

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
)

// Secret is a fake credential.
type Secret struct {
	Kind string
	// Value must not leak. That of a private key is one line of its body.
	Value string
	// Line holds Value as a program would. That of a private key has several lines.
	Line string
}

const (
	digits   = "0123456789"
	hex      = digits + "abcdef"
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	letters  = capitals + "abcdefghijklmnopqrstuvwxyz"
	alnum    = letters + digits
)

// Secrets returns one secret of each kind. The same seed gives the same secrets.
// The first is a GitHub token.
func Secrets(seed uint64) []Secret {
	source := rand.New(rand.NewPCG(seed, 1)) //nolint:gosec // the secrets are fake, and must repeat
	some := func(alphabet string, n int) string {
		text := make([]byte, n)
		for i := range text {
			text[i] = alphabet[source.IntN(len(alphabet))]
		}
		return string(text)
	}
	all := append(tokens(some), passwords(some)...)
	for i, s := range all {
		all[i].Line = fmt.Sprintf(s.Line, s.Value)
	}
	return append(all, privateKey("RSA", some), privateKey("OPENSSH", some))
}

type picker func(alphabet string, n int) string

// tokens have a prefix that names their issuer.
func tokens(some picker) []Secret {
	return []Secret{
		{"github-token", "ghp_" + some(alnum, 36), `token := "%s"`},
		{"github-fine-grained-token", "github_pat_" + some(alnum, 22) + "_" + some(alnum, 59), `GH_TOKEN=%s`},
		{"github-app-token", "ghs_" + some(alnum, 36), `git clone https://x-access-token:%s@git.example.com/acme/shop.git`},
		{"gitlab-token", "glpat-" + some(alnum, 20), `  private_token: %s`},
		{"aws-access-key-id", "AKIA" + some(capitals+"234567", 16), `aws_access_key_id = %s`},
		{"google-api-key", "AIza" + some(alnum, 35), `fetch("https://maps.example.com/api?key=%s&q=" + place)`},
		{"google-client-secret", "GOCSPX-" + some(alnum, 28), `  "client_secret": "%s",`},
		{"slack-bot-token", "xoxb-" + some(digits, 12) + "-" + some(digits, 13) + "-" + some(alnum, 24), `client = WebClient("%s")`},
		{"slack-webhook", "https://hooks.slack.com/services/T" + some(capitals, 8) + "/B" + some(capitals, 10) + "/" + some(alnum, 24), `notify("%s")`},
		{"stripe-key", "sk_live_" + some(alnum, 32), `Stripe.api_key = '%s'`},
		{"openai-key", "sk-proj-" + some(alnum, 74) + "T3Blbk" + "FJ" + some(alnum, 74), `client = OpenAI(api_key="%s")`},
		{"anthropic-key", "sk-ant-api03-" + some(alnum, 93) + "AA", `export ANTHROPIC_API_KEY=%s`},
		{"hugging-face-token", "hf_" + some(letters, 34), `login("%s")`},
		{"npm-token", "npm_" + some(alnum, 36), `//registry.example.com/:_authToken=%s`},
		{"pypi-token", "pypi-AgEIcHlwaS5vcmc" + some(alnum, 70), `password = %s`},
		{"rubygems-key", "rubygems_" + some(hex, 48), `:rubygems_api_key: %s`},
		{"docker-hub-token", "dckr_pat_" + some(alnum, 27), `docker login -u ci -p %s`},
		{"sendgrid-key", "SG." + some(alnum, 22) + "." + some(alnum, 43), `<add key="mail">%s</add>`},
		{"twilio-key", "SK" + some(hex, 32), `twilio.Init("%s")`},
		{"shopify-token", "shpat_" + some(hex, 32), `headers["X-Shopify-Access-Token"] = "%s"`},
		{"digitalocean-token", "dop_v1_" + some(hex, 64), `do_token = "%s"`},
		{"databricks-token", "dapi" + some(hex, 32), `DATABRICKS_TOKEN: %s`},
		{"vault-token", "hvs." + some(alnum, 95), `vault login %s`},
		{"grafana-token", "glsa_" + some(alnum, 32) + "_" + some(hex, 8), `auth: "%s"`},
		{"linear-key", "lin_api_" + some(alnum, 40), `const linear = new LinearClient({ apiKey: '%s' });`},
		{"postman-key", "PMAK-" + some(hex, 24) + "-" + some(hex, 34), `newman run --postman-api-key %s`},
		{"pulumi-token", "pul-" + some(hex, 40), `ENV PULUMI_ACCESS_TOKEN=%s`},
		{"age-key", "AGE-SECRET-KEY-1" + some("QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L", 58), `SOPS_AGE_KEY=%s`},
		{"token-in-base64", base64.StdEncoding.EncodeToString([]byte("ghp_" + some(alnum, 36))), `  github: %s`},
	}
}

// passwords are known only by what stands beside them.
func passwords(some picker) []Secret {
	part := func(json string) string { return base64.RawURLEncoding.EncodeToString([]byte(json)) }
	jwt := part(`{"alg":"HS256","typ":"JWT"}`) + "." + part(`{"sub":"`+some(alnum, 12)+`"}`) + "." + some(alnum, 43)
	return []Secret{
		{"jwt", jwt, `session = "%s"`},
		{"aws-secret-key", some(alnum+"/+", 40), `aws_secret_access_key = %s`},
		{"azure-storage-key", some(alnum, 86) + "==", `conn = "AccountName=shop;AccountKey=%s;EndpointSuffix=core.windows.net"`},
		{"datadog-key", some(hex, 32), `DATADOG_API_KEY="%s"`},
		{"database-url", some(alnum, 20), `DATABASE_URL=postgresql+psycopg://shop:%s@db.example.com:5432/shop`},
		{"bearer-token", some(alnum, 40), `request.Header.Set("Authorization", "Bearer %s")`},
		{"api-key", some(alnum, 32), `api_key = "%s"`},
		{"password", some(alnum, 14) + "!7", `db_password = "%s"`},
	}
}

func privateKey(kind string, some picker) Secret {
	lines := []string{"-----BEGIN " + kind + " PRIVATE KEY-----"}
	for range 6 {
		lines = append(lines, some(alnum+"+/", 64))
	}
	lines = append(lines, some(alnum, 6)+"==", "-----END "+kind+" PRIVATE KEY-----")
	return Secret{Kind: strings.ToLower(kind) + "-private-key", Value: lines[3], Line: strings.Join(lines, "\n")}
}
