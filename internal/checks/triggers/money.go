package triggers

import "assay.dev/assay/internal/review"

var money = Trigger{
	Name: review.TriggerMoney, category: review.Correctness,
	subject:  "movement of money",
	question: "Check the amount, the currency and who is paid, and that a retry cannot pay twice.",
	applies:  moneySigns.applies, sites: moneySigns.sites,
}

const (
	// payments are names that mean nothing but money.
	payments = `(create|issue|process|make|send|execute|capture|initiate)_(refund|payout|payment|withdrawal)s?
		| (refund|capture|charge)_(payment|order|card|credit_card|customer|invoice|charge) | create_payment_intent
		| (transfer|send|withdraw|move)_(funds|money) | (debit|credit)_(account|wallet|balance) | pay_invoice`
	// movements are also said of rate limits, batteries and windows, so the file has to speak of money.
	movements    = `refund | charge | withdraw | debit | payout`
	moneyTopic   = "payment payments pay currency cents invoice billing money price stripe wallet bank usd eur customer card balance"
	paymentWords = `refund refunds payout payouts payment payments withdrawal withdrawals withdraw charge charges capture
		funds money debit credit invoice`
)

var moneySigns = newSigns(
	sign{what: "a function that moves money", reach: inNames, words: paymentWords, pattern: lazy(`^_?(` + payments + `)!?$`)},
	sign{
		what: "a function that moves money", reach: inNames, topic: moneyTopic, words: paymentWords,
		pattern: lazy(`^_?(` + movements + `)!?$`),
	},
	sign{
		what: "a call that moves money", words: paymentWords + " paymentintent transfer transfers transaction",
		pattern: lazy(`\b(` + payments + `)(_async)?!?\(
			| \b(refunds?|payouts?|payment_?intents?)(\.|::|->)(create|new|capture|confirm)!?\(
			| \bstripe\w*(\.|::|->|\\)(charges?|transfers?)(\.|::|->)(create|capture)\( | \btransaction(\(\))?(\.|::|->)sale\(`),
	},
	sign{
		what: "a call that moves money", topic: moneyTopic + " order", words: "refund payout",
		pattern: lazy(`\b(refund|payout)(_async)?!?\(`),
	},
	sign{
		what: "a call that moves money", topic: moneyTopic, words: paymentWords + " transfer",
		pattern: lazy(`\b(` + movements + `|charges?\.(create|new))(_async)?!?\( | \btransfer!?\([^)]*(amount|cents)`),
	},
	sign{
		what: "an update of a balance", topic: "amount currency cents money payment wallet", words: "balance balances",
		pattern: lazy(`\bbalances?(_cents)?(\[[^\]]*\])?\s*([-+]=|=\s*[\w.]*balance\s*[-+])\s*[a-z_].*`),
	},
)
