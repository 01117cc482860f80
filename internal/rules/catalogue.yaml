# The bundled practices, in the format of .assay.yaml. Every model call for such a file
# repeats the text, so it is short. Raise the revision with any change to it.
practices:
  add:
    - name: api
      revision: "1"
      paths: ["*.proto", "openapi*", "swagger*", handlers/, routes/, controllers/, api/, "*Controller.*", "*handler.*", "!*_test.*", "!*.md"]
      text: input is validated and bounded; access is checked; old clients still work; errors reveal no internals
    - name: cli
      revision: "1"
      paths: [cmd/, cli/, "cli.*", "!*_test.*", "!*.md"]
      text: failure exits non-zero and goes to stderr; old flags and output still work; no secret in arguments
    - name: library
      revision: "1"
      paths: [/pkg/, /lib/, /include/, "!*_test.*", "!*.md"]
      pattern: ^(func (\([^)]*\) )?[A-Z]|export |pub |def |class )
      needs: [context]
      text: callers still compile and behave alike; errors are returned; shared state is safe concurrently
    - name: worker
      revision: "1"
      paths: [workers/, jobs/, consumers/, "*worker.*", "*Worker.*", "*consumer.*", "!*_test.*", "!*.md"]
      text: running twice is harmless; retries are bounded; work is acknowledged after it is done; shutdown loses nothing
    - name: infrastructure
      revision: "1"
      paths: ["*.tf", Dockerfile, charts/, k8s/, manifests/, "docker-compose*", "!*.md"]
      text: nothing stateful is replaced; nothing is newly public; versions are pinned; it can be rolled back
    - name: migration
      revision: "1"
      paths: [migrations/, migrate/, "!*_test.*", "!*.md"]
      text: old code runs on the new schema; no long lock on a large table; existing rows are handled; it can be undone
    - name: ci
      revision: "1"
      paths: [/.github/workflows/, .gitlab-ci.yml, /.gitea/workflows/, Jenkinsfile]
      text: untrusted input reaches no shell; forks get no secrets; a failing step fails the job
