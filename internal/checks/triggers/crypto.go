package triggers

import "assay.dev/assay/internal/review"

var crypto = Trigger{
	Name: review.TriggerCrypto, category: review.Security,
	subject:  "cryptography and secrets",
	question: "Check that nothing is protected less than before, and that data written earlier can still be read.",
	applies:  cryptoSigns.applies, sites: cryptoSigns.sites,
}

const (
	// is and isNot complete the name of a setting, in code or in configuration.
	is    = `["'\]]*\s*(=>|[:=,(])\s*["']?(true|yes|1)\b`
	isNot = `["'\]]*\s*(=>|[:=,(])\s*["']?(false|no|0)\b`
)

var cryptoSigns = newSigns(
	sign{
		what: "a setting that turns off the checking of certificates or host keys", harmful: true, reach: anywhere,
		words: "insecure unauthorized verify verifypeer verifyhost sslverify certs hostname strict curl wget",
		pattern: lazy(`\b(tls_)?insecure[_-]skip[_-](tls[_-])?verify` + is + ` | \bdanger_accept_invalid_(certs|hostnames)\(true
			| (reject_unauthorized|ssl_verify(peer|host)?|verify_(ssl|peer|certs)|validate_certs|check_hostname|strict_ssl)` + isNot + `
			| \bhttp\.ssl_?verify[\s=]+["']?false | \bstrict_host_key_checking[\s=]+no\b
			| \bcurl\s(.*\s)?(--insecure|-k)\s+["']?(https|\$) | \bwget\s.*--no-check-certificate`),
	},
	sign{
		what: "a setting that turns off the checking of certificates or host keys", harmful: true,
		words: "none unverified verifier insecure dangerous",
		pattern: lazy(`[^=!]=\s*[\w.:]*\b(ssl_)?(verify|cert)_none\b | \bssl_(ctx_)?set_verify\(.*verify_none | \b_create_unverified_context\b
			| \bnoop_hostname_verifier\b | \ballow_all_hostname_verifier\b | \binsecure_ignore_host_key\( | \binsecure_trust_manager_factory\b
			| \bdangerous_accept_any_server_certificate_validator\b`),
	},
	sign{
		what: "a setting that turns off the checking of certificates or host keys", harmful: true,
		words: "verify", topic: "requests httpx http https ssl tls session faraday guzzle",
		pattern: lazy(`\bverify\s*[=:]\s*false\b | ["']verify["']\s*(=>|:)\s*false\b`),
	},
	sign{
		what: "the choice of TLS versions or ciphers", reach: anywhere, words: "version suites protocols ciphers protocol",
		pattern: lazy(`\b(min|max|minimum|maximum)_version["']?\s*[:=]\s*["']?(tls\.version_|ssl\.tls_version\.|tl_?sv1)[\w.]*
			| \bcipher_suites\s*[:=]\s*\[\]uint16.* | ^\s*(proxy_)?ssl_(protocols|cipher_suite|ciphers)\s+[^=:\s].*
			| \bset_ciphers\( | \bssl_context\(ssl\.protocol_\w+`),
	},
	sign{
		what: "a function that encrypts, signs or hashes a secret", reach: inNames, words: "encrypt decrypt password signature key",
		topic:   "crypto cryptography cipher aes rsa hmac hashlib bcrypt argon nacl sodium openssl digest",
		pattern: lazy(`^_?((en|de)crypt(_[a-z]+)? | hash_password | (verify|check|validate)_(webhook_)?signature | derive_key)[?!]?$`),
	},
	sign{
		what: "the use of a cipher or a key",
		words: `aes des rc cipher cipheriv decipher decipheriv fernet aesgcm encrypt decrypt evp rsa ecdsa ed chacha secretbox
			subtle algorithms modes generator pair`,
		pattern: lazy(`\b(aes|des|des3|rc4|chacha20|chacha20poly1305)\.new(_cipher|_x|_triple_des_cipher)?\( | \baes\.create\( | \bcipher\.new_\w+\(
			| \b(cipher|key_generator|key_pair_generator)\.get_instance\( | \bcreate_(de)?cipher(iv)?\( | \bcipher(::aes)?\.new\(
			| \b(fernet|aesgcm)\( | \balgorithms\.(aes|triple_des|arc4|blowfish|cha_cha20)\w*\( | \bmodes\.(ecb|cbc|gcm|ctr|cfb)\(
			| \b(openssl_|evp_|subtle\.|\.)(en|de)crypt(_init\w*)?\( | \bevp_(aes|des)_\w+\( | \baes\d+_?gcm\w*::new\(
			| \b(rsa|ecdsa|ed25519)\.(generate_(private_)?key|sign|verify|encrypt|decrypt)\w*\( | \bgenerate_key_pair(_sync)?\(
			| \bsecretbox\.(seal|open)\( | \bsubtle\.(sign|verify|(derive|import|generate)_key)\(`),
	},
	sign{
		what: "the name of a cipher", words: "aes des",
		pattern: lazy(`[=:]\s*["'](aes|des|des-?ede3?)([-_]\d{3})?[-_/](gcm|cbc|ecb|ctr|cfb)[\w/]*["']`),
	},
	sign{
		what: "the hashing of a password or key", words: "bcrypt crypt scrypt argon pbkdf hkdf password passwd",
		pattern: lazy(`\b(b_?crypt|scrypt|argon2|pbkdf2|hkdf)(\.|::)(hash|gen|compare|check|verify|key|id_key|new|password\.create)\w*\(
			| \b(pbkdf2\w*|scrypt(_sync)?|password_hash|b_crypt_password_encoder)\( | \b(bcrypt_(cost|rounds)|pbkdf2_iterations)\s*:?=\s*\d+
			| \b(md5|sha_?\d+)((\.|::)\w+)?\(.*passw(or)?d`),
	},
	sign{
		what: "the making or checking of a signature", words: "hmac mac constant digest timing equals secure",
		pattern: lazy(`\bhmac(\.|::)(new|equal|digest|hexdigest)\( | \b(create_hmac|hash_hmac|mac\.get_instance)\(
			| \b(constant_time_compare|compare_digest|timing_safe_equal|hash_equals|secure_compare|fixed_time_equals)\(`),
	},
	sign{
		what: "a secure source of randomness", when: whenRemoved, words: "rand secrets random urandom",
		topic:   "secret password token nonce salt session",
		pattern: lazy(`"crypto/rand" | \bsecrets\.(token_|choice) | \bsecure_random\b | \brandom_bytes\b | \bos\.urandom\b | \bget_random_values\b`),
	},
	sign{
		what: "a call that reads or writes a store of secrets", words: "secret keyring",
		pattern: lazy(`\b((get|put)_secret_value(_command)?|rotate_secret|(access|add|destroy)_secret_version|keyring\.(set|get)_password)\(`),
	},
)
