# kubectl create secret generic shop-bot --from-literal=token="$GITEA_TOKEN"
apiVersion: assay.dev/v1alpha1
kind: ReviewRepository
metadata:
  name: shop
spec:
  url: https://git.example.com/acme/shop.git
  forge: Gitea
  secretRef: {name: shop-bot}
