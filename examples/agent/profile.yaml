apiVersion: assay.dev/v1alpha1
kind: ReviewProfile
metadata:
  name: with-agent
spec:
  models:
    - {name: main, provider: OpenAI, model: gpt-5, secretRef: {name: openai}}
  agents:
    - name: no-panic
      image: registry.example.com/no-panic:1
      command: [agent]
      paths: ["**/*.go"]
