package triggers

import "assay.dev/assay/internal/review"

var auth = Trigger{
	Name: review.TriggerAuth, category: review.Security,
	subject:  "access control",
	question: "Check who can do what afterwards, and that nobody gets in who could not before.",
	applies:  authSigns.applies, sites: authSigns.sites,
}

// accessChecks are names of functions that decide whether a caller may do something.
const (
	accessChecks = `
		(has|check|verify|ensure|assert|require)_(any_|all_|object_|user_)?(permissions?|perms?|roles?|authority|privileges?)(_to)?
		| (check|verify|ensure)_(auth|authorization|authentication|admin|csrf|csrf_token)
		| (is|ensure)_(authorized|authenticated) | authori[sz]e(_request|_user)? | authenticate(_request|_user|_token)?
		| (verify|check|compare)_(password|credentials)
		| (verify|validate)_(jwt|jwt_token|api_key|(access|id|bearer|auth|session|refresh)_token|otp|totp)`
	accessWords = `permission permissions perm perms role roles authority privilege privileges auth authorization authentication admin
		csrf authorized authenticated authorize authorise authenticate password credentials jwt key token otp totp`
	// people tells a check of a user from one of a file, a lexer's token or an element's ARIA role.
	people = `user users auth authenticate authenticated authorize authorization principal session login account jwt admin password bearer`
)

var authSigns = newSigns(
	sign{
		what: "an exemption from an access check", harmful: true,
		words: "anonymous any all csrf authorization forgery authenticity authenticate login auth signature",
		pattern: lazy(`[\[,]\s*allow_anonymous\b | \.allow_anonymous\( | [\[(.]\s*allow_any\b | @permit_all\b | \.permit_all\(
			| @csrf_exempt\b | \bcsrf_exempt\( | @login_not_required\b | \bcsrf\(\)\.disable\( | \bcsrf\(.*\bdisable\b
			| \bskip_(authorization|forgery_protection)\b
			| \bskip_before_(action|filter)\s+:(authenticate|authorize|require_login|verify_authenticity)\w*
			| ["']verify_signature["']\s*:\s*false`),
	},
	sign{
		what: "a guard", when: inOldCode,
		words: "required require requires authorize secured allowed classes guards middleware authenticate authenticated forgery passes",
		pattern: lazy(`\b(login|permissions?|auth|admin|jwt|roles?|staff_member)_required(_mixin)?\b
			| \brequires?_(auth|authentication|authorization|login|admin|user|roles?|permissions?)\b
			| @(pre_authorize|post_authorize|secured|roles_allowed|user_passes_test|use_guards)\b | \[authorize\b
			| \b(permission|authentication)_classes\s*(=\s*[\[(]|\()
			| \b(auth|authn|authz|jwt|authentication|authorization)_middleware\b | \bmiddleware\(\[?["'](auth|can:)
			| \bbefore_(action|filter)\s+:(authenticate|authorize|require_(login|admin|user))\w*.*
			| \bprotect_from_forgery\b.* | \bensure_authenticated\b | \.authenticated\(\)`),
	},
	sign{
		what: "a function that decides on access", reach: inNames, topic: people,
		words: accessWords + " access can",
		pattern: lazy(`^_?((user_)?(` + accessChecks + `) | (is|require)_(admin|superuser) | require_(auth|login)
			| (auth|jwt|authentication|authorization)_middleware | (can|has|check)_access | can_activate)[?!]?$`),
	},
	sign{
		what: "an access check", topic: people, words: accessWords + " access can cannot by",
		pattern: lazy(`\b(user_)?(` + accessChecks + `|(can|has|check)_access)[?!]?\( | \bauthorize!?\s+[:@]\w.* | \b(can|cannot)\?[(\s].*
			| \buser(\(\))?(\.|->)(can|cannot)(_[a-z_]+)?\( | \b\w+able_by(_user)?\??\(`),
	},
	sign{
		what: "a check of a user's role", topic: people, words: "admin superuser staff moderator authenticated",
		pattern: lazy(`(\bif\b|\bunless\b|\belif\b|\breturn\b|&&|\|\|)[^"']*(\bis_(admin|superuser|staff|moderator|authenticated)\b|\.admin\?)
			| \broles?(\(\))?\s*(([!=]==?|\.includes\(|\.contains\()\s*(["']|[\w.]*role[\w.]*[._]|:))(super_?)?admin\b`),
	},
	sign{
		what: "a check against a forged request", topic: people, words: "nonce csrf",
		pattern: lazy(`(nonce|csrf_token)\s*[!=]==?\s*[\w.]*(state|nonce|token)\b | (state|token)\s*[!=]==?\s*[\w.]*(nonce|csrf_token)\b`),
	},
	sign{
		what: "the signing or checking of a token", words: "jwt jwts jsonwebtoken",
		pattern: lazy(`\b(jwt|jwts|jsonwebtoken)(\.|::)(verify|decode|encode|sign|parse|parser|parser_builder|parse_unverified|(parse|new)_with_claims)\( | \bjwt_verify\(`),
	},
	sign{
		what: "a condition that refuses a caller", reach: asOutcome, when: inOldCode,
		words: "forbidden unauthorized denied unauthenticated abort status code",
		pattern: lazy(`\b(raise|throw\s+new)\s+[\w.:\\]*(forbidden|unauthorized|permission_denied|access_denied|not_authorized)
			| \b(error|write_header|json|abort_with_status(_json)?|new_http_error)\(.*\bstatus_(forbidden|unauthorized)\b
			| \b(abort|status|send_status|write_header)\(40[13]\b | \bhttp_exception\(status_code=(status\.http_)?40[13]
			| \bstatus\.errorf?\(codes\.(permission_denied|unauthenticated) | \b(head|status:)\s+:(forbidden|unauthorized)\b
			| \breturn\s[^=]*\b(err_(forbidden|unauthorized|permission_denied|access_denied)|http_response_forbidden)\b`),
	},
)
