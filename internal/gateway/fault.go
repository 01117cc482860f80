package gateway

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/transport"
)

// maxSaid is how much of a server's words a message repeats, in characters.
const maxSaid = 300

const (
	checkURL = "check that the URL is the base of the API, which for most OpenAI-compatible servers ends in /v1"
	tryLater = "try again later, or name a fallback model"
)

// retry says what may cure a fault.
type retry int

const (
	never retry = iota
	// afterAdapting: the server refuses something in the request.
	afterAdapting
	afterRateLimit
	afterOutage
	// afterNoConnection and afterSilence: connecting failed at once, or timed out.
	afterNoConnection
	afterSilence
	afterTimeout
)

// fault is why an attempt failed. A user reads it as "model M at URL what (said); advice".
type fault struct {
	reason review.Reason
	// said is the server's or the network's own words, not yet redacted.
	what, said, advice string
	retry              retry
	// wait is the pause that the server asked for, or zero.
	wait time.Duration
	// processed is true if the provider may charge for the attempt.
	processed bool
	// clues is the error's message, parameter, type and code, in lower case.
	clues string
}

func (f *fault) Error() string { return f.what }

// Servers agree on few codes, so some causes can be told only by their words.
var (
	quotaSpent = regexp.MustCompile(`insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_(exceeded|reached)|billing_error|credit balance is too low|specified \w* ?api usage limits`)
	overflow   = regexp.MustCompile(`context[_ ](length|size|window|limit)|prompt is too long|input is too long|maximum number of tokens|maximum model length|request[_ ]too[_ ]large`)
	badKey     = regexp.MustCompile(`valid api[_ ]key|api[_ ]key not valid|incorrect api key|api key expired`)
	badModel   = regexp.MustCompile(`model_not_found|deploymentnotfound|not a valid model|(invalid|unknown) model|model \S* ?(not found|not exist|does not exist)`)
	filtered   = regexp.MustCompile(`content_filter|content_policy|invalid_prompt`)
	// toolsOff is how llama.cpp (500) and OpenRouter (404) refuse tools.
	toolsOff = regexp.MustCompile(`--jinja|support tool use`)
)

// responseFault reads a response. It is nil if the body is worth decoding as a reply.
func responseFault(status int, header http.Header, body []byte) *fault {
	if status/100 == 3 {
		return &fault{reason: review.ModelNotFound, what: "redirects", said: "to " + transport.RedirectTarget(header),
			advice: "the key follows no redirect, so give the final address as the URL"}
	}
	page := bytes.HasPrefix(bytes.TrimSpace(body), []byte("<"))
	problem := errorIn(body)
	inside := status/100 == 2
	if inside {
		switch {
		case page:
			return &fault{reason: review.ModelNotFound, what: "answered with a web page", advice: checkURL}
		case !gjson.ValidBytes(body):
			return noReply()
		case problem.Type == gjson.Null:
			return nil
		}
		// The true status is often the error's code.
		if status = int(problem.Get("code").Int()); status < 400 || status > 599 {
			status = http.StatusBadGateway
		}
	}
	if problem.Type == gjson.Null {
		problem = gjson.ParseBytes(body)
	}
	f := &fault{wait: retryAfter(header, time.Now())}
	if !page {
		f.said = cmp.Or(problem.Get("message").Str, problem.Get("detail").String(), stringOr(problem, body))
	}
	f.clues = strings.ToLower(f.said + " " + problem.Get(`[param,type,code,details.error_code,metadata.error_type,metadata.raw]`).Raw)
	f.classify(status)
	// An error that follows a 200 may follow part of a reply, too.
	f.processed = f.processed || (inside && (f.retry == afterOutage || gjson.GetBytes(body, "choices.0").Exists()))
	return f
}

// errorIn finds the error in a body: Gemini wraps it in an array, and OpenRouter
// may put it in the choice.
func errorIn(body []byte) gjson.Result {
	for _, found := range gjson.GetManyBytes(body, "error", "0.error", "choices.0.error") {
		if found.IsObject() || found.Str != "" {
			return found
		}
	}
	return gjson.Result{}
}

// stringOr is an error that is only a string, or else the whole body.
func stringOr(problem gjson.Result, body []byte) string { return cmp.Or(problem.Str, string(body)) }

func (f *fault) classify(status int) {
	switch {
	case status == http.StatusUnauthorized || badKey.MatchString(f.clues):
		// Servers quote part of a refused key, so their words are left out.
		f.reason, f.what, f.said = review.ModelKeyRefused, "refused the key", fmt.Sprintf("HTTP %d", status)
		f.advice = "check that a key is set, and that it is this provider's"
	case status == http.StatusPaymentRequired || quotaSpent.MatchString(f.clues):
		f.reason, f.what, f.advice = review.ModelQuotaSpent, "has no quota or credit left", "raise it at the provider, or name a fallback model"
	case status == http.StatusRequestEntityTooLarge || overflow.MatchString(f.clues):
		f.reason, f.what, f.advice, f.retry = review.ContextOverflow, "cannot take a prompt this long", setWindow, afterAdapting
	case status == http.StatusTooManyRequests:
		f.reason, f.what, f.retry = review.ModelUnavailable, "is limiting the rate of calls", afterRateLimit
		f.advice = "lower the model's concurrency, " + tryLater
	case filtered.MatchString(f.clues):
		f.reason, f.what, f.advice = review.ModelRefused, "filtered the prompt", useAnother
	case toolsOff.MatchString(f.clues):
		f.reason, f.what, f.advice, f.retry = review.ModelRefused, "refused the request", useAnother, afterAdapting
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || badModel.MatchString(f.clues):
		f.reason, f.what, f.advice = review.ModelNotFound, "was not found", "check the model's name, and "+checkURL
	case status == http.StatusForbidden:
		f.reason, f.what, f.advice = review.ModelKeyRefused, "denied access", "check that the key may use this model"
	case status >= 500 || status == http.StatusRequestTimeout || status == http.StatusConflict:
		f.reason, f.what, f.advice, f.retry = review.ModelUnavailable, fmt.Sprintf("failed with HTTP %d", status), tryLater, afterOutage
		// A proxy's word that it lost the model, which may have worked on. 524 is Cloudflare's.
		f.processed = status == http.StatusBadGateway || status == http.StatusGatewayTimeout || status == 524
	default:
		f.reason, f.what, f.retry = review.ModelRefused, fmt.Sprintf("refused the request with HTTP %d", status), afterAdapting
		f.advice = "check the model's URL and settings"
	}
}

const (
	setWindow  = "set the model's contextTokens to its window, or raise the window at the server"
	useAnother = "use another model for this change"
)

func noReply() *fault {
	return &fault{reason: review.ModelUnavailable, what: "answered without a reply", advice: checkURL, retry: afterOutage, processed: true}
}

func refusal(said string) *fault {
	return &fault{reason: review.ModelRefused, what: "refused to answer", said: said, advice: useAnother}
}

// retryAfter reads the wait that a server asks for, in seconds or as a date.
func retryAfter(header http.Header, now time.Time) time.Duration {
	value := strings.TrimSpace(header.Get("Retry-After"))
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(math.Min(seconds, math.MaxInt32) * float64(time.Second))
	}
	at, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	// The server's clock, where it gives it, is the one that its date is meant by.
	if date, err := http.ParseTime(header.Get("Date")); err == nil {
		now = date
	}
	return max(at.Sub(now), 0)
}
