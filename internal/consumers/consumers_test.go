package consumers

import (
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
)

func TestUses(t *testing.T) {
	route, flag := review.Surface{Kind: review.SurfaceRoute, Name: "/v1/orders"}, review.Surface{Kind: review.SurfaceFlag, Name: "--dry"}
	field := review.Surface{Kind: review.SurfaceProtobuf, Name: "user_id", Scope: "Order"}
	for _, c := range []struct {
		surface review.Surface
		text    string
		line    int
	}{
		{route, "\nget('https://shop/v1/orders?x')", 2}, {route, "/v1/orders-archive", 0},
		{flag, "shop --dry-run\nshop --dry", 2},
		{field, "var o Order\no.GetUserId()", 2}, {field, "account.user_id", 0},
	} {
		NewWithT(t).Expect(Uses(&c.surface, c.text)).To(Equal(c.line), c.text)
	}
}
