---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: reviewfindings.assay.dev
spec:
  group: assay.dev
  names:
    categories:
    - assay
    kind: ReviewFinding
    listKind: ReviewFindingList
    plural: reviewfindings
    shortNames:
    - rfind
    singular: reviewfinding
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.severity
      name: Severity
      type: string
    - jsonPath: .status.state
      name: State
      type: string
    - jsonPath: .spec.path
      name: Path
      type: string
    - jsonPath: .spec.startLine
      name: Line
      type: integer
    - jsonPath: .spec.title
      name: Title
      type: string
    - jsonPath: .spec.source
      name: Source
      priority: 1
      type: string
    - jsonPath: .status.verification.outcome
      name: Verification
      priority: 1
      type: string
    - jsonPath: .spec.run
      name: Run
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 1
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          ReviewFinding is one thing that a check or a model found. Its run creates and
          owns it. People change only spec.triage; deleting a finding does not clear it.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: spec is what was found. It is immutable, but for triage.
            properties:
              basis:
                description: basis is the practice, the entry of the miss ledger or
                  the decision that it cites.
                properties:
                  kind:
                    description: kind says what is cited.
                    enum:
                    - Practice
                    - Miss
                    - Decision
                    type: string
                  name:
                    description: name identifies it.
                    maxLength: 120
                    type: string
                  revision:
                    description: revision is that of a practice.
                    maxLength: 120
                    type: string
                required:
                - kind
                - name
                type: object
              blocking:
                description: blocking is true if the verdict is Blocked while the
                  finding is open.
                type: boolean
              body:
                description: body says what goes wrong, and what to do.
                maxLength: 4000
                type: string
              category:
                description: category says what it is about.
                enum:
                - Correctness
                - Security
                - Performance
                - Testing
                - Maintainability
                - Convention
                - Documentation
                type: string
              decisive:
                description: |-
                  decisive is true if the change is not MergeReady while the finding is open. Its
                  triage then needs the verb approve on the run.
                type: boolean
              declaration:
                description: declaration names the function or type around the lines,
                  if one is known.
                maxLength: 256
                type: string
              deferred:
                description: deferred is true if the run's rigor puts the finding
                  off until later.
                type: boolean
              endLine:
                description: endLine is the last quoted line.
                format: int32
                minimum: 0
                type: integer
              fingerprint:
                description: |-
                  fingerprint comes from the path, the enclosing declaration and the quoted code,
                  so it outlasts moved lines and new wording.
                maxLength: 64
                type: string
              id:
                description: id identifies the finding within its run, as in the output
                  of `assay review`.
                maxLength: 64
                type: string
              origin:
                description: origin is External for a linter's or an agent's finding,
                  and Author for the author's own.
                enum:
                - External
                - Author
                type: string
              path:
                description: path is the file, relative to the repository's root.
                maxLength: 4096
                type: string
              quote:
                description: quote is the code at those lines in the pinned commit,
                  with secrets masked.
                maxLength: 2000
                type: string
              replacement:
                description: replacement is code to put in place of the quoted lines.
                  Empty text deletes them.
                maxLength: 4000
                type: string
              rule:
                description: rule is the rule of the check that found it.
                maxLength: 120
                type: string
              run:
                description: run is the name of the ReviewRun that found it.
                maxLength: 253
                type: string
              scale:
                description: scale is an external source's own word for the severity.
                maxLength: 120
                type: string
              severity:
                description: severity says how much it matters.
                enum:
                - Critical
                - Warning
                - Suggestion
                - Nitpick
                type: string
              side:
                description: side is Head, or Base if the lines are ones that the
                  change removes.
                enum:
                - Head
                - Base
                type: string
              source:
                description: |-
                  source is who found it: reviewer, author, a check such as syntax or secrets, or the
                  name of an isolated reviewer, a linter or an agent.
                maxLength: 63
                type: string
              specification:
                description: specification is the passage that the code differs from.
                properties:
                  line:
                    description: line is where the passage starts.
                    format: int32
                    type: integer
                  path:
                    description: path is the specification's file.
                    maxLength: 4096
                    type: string
                  quote:
                    description: quote is the passage.
                    maxLength: 2000
                    type: string
                  type:
                    description: type says how the code differs from it.
                    enum:
                    - MissingImplementation
                    - ExtraImplementation
                    - SpecDeviation
                    - InconsistentDocs
                    - OutdatedDocs
                    - Ambiguous
                    type: string
                required:
                - line
                - path
                - quote
                - type
                type: object
              startLine:
                description: |-
                  startLine is the first quoted line. It is 0 for a finding about the whole file, and
                  for one of an earlier run whose quote has no sure place any more.
                format: int32
                minimum: 0
                type: integer
              title:
                description: title states the problem in a line.
                maxLength: 120
                type: string
              triage:
                description: |-
                  triage is a person's judgement. It recomputes the verdict of a run that has not
                  finished. Remove it to reopen the finding.
                properties:
                  by:
                    description: by is your user name, as `kubectl auth whoami` prints
                      it.
                    maxLength: 1000
                    minLength: 1
                    type: string
                  reason:
                    description: reason says why.
                    maxLength: 1000
                    type: string
                  state:
                    description: |-
                      state is Resolved if the finding was dealt with, Dismissed if it is wrong or
                      accepted, and Open if it stands.
                    enum:
                    - Open
                    - Resolved
                    - Dismissed
                    type: string
                required:
                - by
                - state
                type: object
              trigger:
                description: trigger names the kind of change, if it is one that always
                  needs a person.
                maxLength: 63
                type: string
            required:
            - body
            - category
            - decisive
            - endLine
            - fingerprint
            - id
            - path
            - run
            - severity
            - side
            - source
            - startLine
            - title
            type: object
            x-kubernetes-validations:
            - message: spec is immutable but for triage
              rule: 'self.run == oldSelf.run && self.id == oldSelf.id && self.fingerprint
                == oldSelf.fingerprint && self.path == oldSelf.path && self.side ==
                oldSelf.side && self.startLine == oldSelf.startLine && self.endLine
                == oldSelf.endLine && (has(self.declaration) ? has(oldSelf.declaration)
                && self.declaration == oldSelf.declaration : !has(oldSelf.declaration))
                && (has(self.quote) ? has(oldSelf.quote) && self.quote == oldSelf.quote
                : !has(oldSelf.quote)) && self.severity == oldSelf.severity && self.category
                == oldSelf.category && self.source == oldSelf.source && (has(self.rule)
                ? has(oldSelf.rule) && self.rule == oldSelf.rule : !has(oldSelf.rule))
                && (has(self.origin) ? has(oldSelf.origin) && self.origin == oldSelf.origin
                : !has(oldSelf.origin)) && (has(self.scale) ? has(oldSelf.scale) &&
                self.scale == oldSelf.scale : !has(oldSelf.scale)) && (has(self.basis)
                ? has(oldSelf.basis) && self.basis == oldSelf.basis : !has(oldSelf.basis))
                && (has(self.specification) ? has(oldSelf.specification) && self.specification
                == oldSelf.specification : !has(oldSelf.specification)) && self.title
                == oldSelf.title && self.body == oldSelf.body && (has(self.replacement)
                ? has(oldSelf.replacement) && self.replacement == oldSelf.replacement
                : !has(oldSelf.replacement)) && (has(self.trigger) ? has(oldSelf.trigger)
                && self.trigger == oldSelf.trigger : !has(oldSelf.trigger)) && (has(self.blocking)
                ? has(oldSelf.blocking) && self.blocking == oldSelf.blocking : !has(oldSelf.blocking))
                && self.decisive == oldSelf.decisive && (has(self.deferred) ? has(oldSelf.deferred)
                && self.deferred == oldSelf.deferred : !has(oldSelf.deferred))'
          status:
            default:
              observedGeneration: -1
            description: status is the finding's verification and state.
            properties:
              carried:
                description: carried is true if an earlier run of the series found
                  it.
                type: boolean
              conditions:
                description: conditions say whether the object is Ready and, if not,
                  why.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 8
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              corroborated:
                description: corroborated is true if another reviewer came to the
                  same finding unaided.
                type: boolean
              inherited:
                description: inherited is the triage that the finding has from an
                  earlier run or from a comment.
                properties:
                  by:
                    description: by is your user name, as `kubectl auth whoami` prints
                      it.
                    maxLength: 1000
                    minLength: 1
                    type: string
                  reason:
                    description: reason says why.
                    maxLength: 1000
                    type: string
                  state:
                    description: |-
                      state is Resolved if the finding was dealt with, Dismissed if it is wrong or
                      accepted, and Open if it stands.
                    enum:
                    - Open
                    - Resolved
                    - Dismissed
                    type: string
                required:
                - by
                - state
                type: object
              notes:
                description: notes are the author's context on the finding, the first
                  8.
                items:
                  maxLength: 1000
                  type: string
                maxItems: 8
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                description: |-
                  observedGeneration is the generation that the status describes. It is -1
                  until the controller has seen the object.
                format: int64
                type: integer
              opinions:
                description: opinions are the findings that were merged into this
                  one, each with its own severity.
                items:
                  description: Opinion is a finding that was merged into another,
                    in its own words.
                  properties:
                    body:
                      description: body says what goes wrong.
                      maxLength: 4000
                      type: string
                    line:
                      description: line is where.
                      format: int32
                      type: integer
                    path:
                      description: path is the file in which it was found.
                      maxLength: 4096
                      type: string
                    severity:
                      description: severity is what that source made of it, in its
                        own word if it is external.
                      maxLength: 120
                      type: string
                    source:
                      description: source is who found it.
                      maxLength: 63
                      type: string
                    title:
                      description: title states the problem in a line.
                      maxLength: 120
                      type: string
                  required:
                  - body
                  - line
                  - path
                  - severity
                  - source
                  - title
                  type: object
                maxItems: 8
                type: array
                x-kubernetes-list-type: atomic
              placement:
                description: placement says where on the pull request the finding
                  was published, or why it was not.
                properties:
                  place:
                    description: place is Inline for a comment on its lines, Summary,
                      or None.
                    enum:
                    - Inline
                    - Summary
                    - None
                    type: string
                  reason:
                    description: reason says why this run wrote no inline comment
                      for it.
                    enum:
                    - Duplicate
                    - DismissedBefore
                    - OverTheCap
                    - OutsideTheDiff
                    - Withheld
                    - Stale
                    - Minor
                    type: string
                  url:
                    description: url leads to the comment.
                    maxLength: 4096
                    type: string
                required:
                - place
                type: object
              stale:
                description: stale is true for a carried finding whose quote has no
                  sure place any more.
                type: boolean
              state:
                description: |-
                  state says whether the finding stands. It is Refuted if the verifier proved it
                  wrong, and Fixed if its code changed since an earlier run and was reviewed again.
                  Otherwise it follows spec.triage or, without that, inherited.
                enum:
                - Open
                - Resolved
                - Dismissed
                - Fixed
                - Refuted
                type: string
              verification:
                description: |-
                  verification is the verifier's opinion. Each Critical and Warning from a model
                  has one, unless it is a trigger.
                properties:
                  outcome:
                    description: outcome is what the verifier concluded. Only Refuted
                      closes a finding.
                    enum:
                    - Verified
                    - Refuted
                    - Unverifiable
                    type: string
                  path:
                    description: path is the file that holds a refutation's proof.
                    maxLength: 4096
                    type: string
                  quote:
                    description: quote is the code that proves a refutation.
                    maxLength: 2000
                    type: string
                  reason:
                    description: reason says why.
                    maxLength: 1000
                    type: string
                required:
                - outcome
                type: object
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .spec.run
    - jsonPath: .spec.severity
    - jsonPath: .spec.category
    - jsonPath: .spec.source
    - jsonPath: .spec.path
    - jsonPath: .spec.decisive
    - jsonPath: .status.state
    served: true
    storage: true
    subresources:
      status: {}
