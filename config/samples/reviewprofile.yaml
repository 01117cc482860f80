# kubectl create secret generic openai --from-literal=apiKey="$OPENAI_API_KEY"
apiVersion: assay.dev/v1alpha1
kind: ReviewProfile
metadata:
  name: default
spec:
  models:
  - name: main
    provider: OpenAI
    model: gpt-5
    secretRef: {name: openai}
  budget:
    tokensPerRun: 500000
