# Lets an overlay's `images` reach WORKER_IMAGE too, so that Jobs run the manager's version.
images:
- kind: Deployment
  path: spec/template/spec/containers/env/value
