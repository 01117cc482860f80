---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: reviewruns.assay.dev
spec:
  group: assay.dev
  names:
    categories:
    - assay
    kind: ReviewRun
    listKind: ReviewRunList
    plural: reviewruns
    shortNames:
    - rrun
    singular: reviewrun
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.verdict
      name: Verdict
      type: string
    - description: Open findings
      jsonPath: .status.findings.open
      name: Open
      type: integer
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .status.gate
      name: Gate
      priority: 1
      type: string
    - jsonPath: .status.coverage.files
      name: Files
      priority: 1
      type: integer
    - jsonPath: .status.budget.spent
      name: Tokens
      priority: 1
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          ReviewRun is one review of one change. Apply it, and read the verdict from its
          status and the details from its ReviewFindings.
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
            description: spec names the change. It is immutable, but for suspend and
              cancel.
            properties:
              advisory:
                description: |-
                  advisory makes the run succeed whatever comes of it, without waiting at the verdict gate,
                  so that it never stops a pipeline. Its verdict and a pull request's status stay true.
                type: boolean
              author:
                description: author is what the author of the change tells the review.
                properties:
                  context:
                    description: context explains the change to those who read the
                      findings. No model sees it.
                    items:
                      description: AuthorNote is a piece of the author's context.
                      properties:
                        path:
                          description: path is the file beside whose findings the
                            text shows. Unset, it is about the whole change.
                          maxLength: 1000
                          type: string
                        text:
                          description: text is the explanation.
                          maxLength: 1000
                          minLength: 1
                          type: string
                      required:
                      - text
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  findings:
                    description: |-
                      findings are the author's own. They are admitted and verified like any other, and
                      marked as theirs. One that cannot be admitted fails the run.
                    items:
                      description: AuthorFinding is a defect that the author knows
                        of.
                      properties:
                        body:
                          description: body says what goes wrong.
                          maxLength: 4000
                          type: string
                        category:
                          description: category says what it is about. Unset, it is
                            Correctness.
                          enum:
                          - Correctness
                          - Security
                          - Performance
                          - Testing
                          - Maintainability
                          - Convention
                          - Documentation
                          type: string
                        line:
                          description: line chooses among several places that have
                            the quote.
                          format: int32
                          minimum: 1
                          type: integer
                        path:
                          description: path is a file of the change.
                          maxLength: 1000
                          type: string
                        quote:
                          description: quote is the code, copied exactly. It decides
                            the lines.
                          maxLength: 2000
                          type: string
                        severity:
                          description: severity says how much it matters.
                          enum:
                          - Critical
                          - Warning
                          - Suggestion
                          - Nitpick
                          type: string
                        title:
                          description: title states the problem in a line.
                          maxLength: 120
                          type: string
                      required:
                      - body
                      - path
                      - quote
                      - severity
                      - title
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  rejected:
                    description: rejected are approaches that were tried, which the
                      reviewer should not propose again.
                    items:
                      maxLength: 500
                      type: string
                    maxItems: 16
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              base:
                description: |-
                  base is the branch, tag or commit that the change is meant for. The rules come
                  from it.
                maxLength: 255
                type: string
                x-kubernetes-validations:
                - message: must be a branch, a tag, a full ref or a full commit ID
                  rule: self.matches('^[^-+[:space:][:cntrl:]~^:?*][^[:space:][:cntrl:]~^:?*]*$')
                    && !self.contains('..')
              branch:
                description: branch is a watched branch. What it has gained since
                  its last commit that passed is reviewed.
                maxLength: 255
                minLength: 1
                type: string
              cancel:
                description: cancel stops the run and its Jobs. It cannot be undone.
                type: boolean
              head:
                description: |-
                  head is the branch, tag or commit to review. Only what it adds since its merge
                  base with base is reviewed.
                maxLength: 255
                type: string
                x-kubernetes-validations:
                - message: must be a branch, a tag, a full ref or a full commit ID
                  rule: self.matches('^[^-+[:space:][:cntrl:]~^:?*][^[:space:][:cntrl:]~^:?*]*$')
                    && !self.contains('..')
              mode:
                description: mode overrides the profile's reviewers.mode.
                enum:
                - Single
                - Isolated
                type: string
              profile:
                description: |-
                  profile names a ReviewProfile in this namespace. Unset, it is the repository's,
                  or else "default".
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
              pullRequest:
                description: |-
                  pullRequest is the number of a pull or merge request. The forge gives its base,
                  head and description.
                format: int64
                minimum: 1
                type: integer
              repository:
                description: repository names a ReviewRepository in this namespace.
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
              rigor:
                description: |-
                  rigor says which findings are deferred; it never changes the verdict. Production
                  defers none, Prototype defers conventions, and PoC also defers Suggestions and
                  Nitpicks. Unset, it is that of the repository's rules, or else Production.
                enum:
                - Production
                - Prototype
                - PoC
                type: string
              specs:
                description: |-
                  specs are globs of specifications in the repository to hold the change against,
                  beside the profile's.
                items:
                  maxLength: 256
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: set
              suspend:
                description: suspend starts no new Jobs and stops the run's clocks.
                  Running Jobs finish.
                type: boolean
              trigger:
                description: |-
                  trigger says what made the manager create the run. Such a run is cancelled when
                  another takes its place, and pruned in time, so do not set it by hand.
                properties:
                  by:
                    description: by is who gave the command.
                    maxLength: 256
                    type: string
                  event:
                    description: event is what happened.
                    enum:
                    - PullRequest
                    - Push
                    - Command
                    type: string
                  head:
                    description: head is the commit that the forge showed then.
                    maxLength: 64
                    type: string
                required:
                - event
                - head
                type: object
              url:
                description: url is a public repository, fetched without credentials.
                maxLength: 2048
                type: string
                x-kubernetes-validations:
                - message: must be an http or https URL of a repository, without credentials;
                    for a private one, use a ReviewRepository
                  rule: self.matches('^https?://[^-/@ ][^/@ ]*/[^ ?#]+$')
            type: object
            x-kubernetes-validations:
            - message: set either repository or url
              rule: has(self.repository) != has(self.url)
            - message: set either pullRequest, or both base and head, or branch
              rule: 'has(self.pullRequest) || has(self.branch) ? has(self.pullRequest)
                != has(self.branch) && !has(self.base) && !has(self.head) : has(self.base)
                && has(self.head)'
            - message: 'branch needs repository: a ReviewRepository that watches it'
              rule: '!has(self.branch) || has(self.repository)'
            - message: spec is immutable but for suspend and cancel; create another
                ReviewRun
              rule: 'self.?advisory.orValue(false) == oldSelf.?advisory.orValue(false)
                && (has(self.branch) ? has(oldSelf.branch) && self.branch == oldSelf.branch
                : !has(oldSelf.branch)) && (has(self.trigger) ? has(oldSelf.trigger)
                && self.trigger == oldSelf.trigger : !has(oldSelf.trigger))'
            - message: 'pullRequest needs repository: a ReviewRepository that names
                its forge'
              rule: '!has(self.pullRequest) || has(self.repository)'
            - message: spec is immutable but for suspend and cancel; create another
                ReviewRun
              rule: '(has(self.repository) ? has(oldSelf.repository) && self.repository
                == oldSelf.repository : !has(oldSelf.repository)) && (has(self.url)
                ? has(oldSelf.url) && self.url == oldSelf.url : !has(oldSelf.url))
                && (has(self.pullRequest) ? has(oldSelf.pullRequest) && self.pullRequest
                == oldSelf.pullRequest : !has(oldSelf.pullRequest)) && (has(self.base)
                ? has(oldSelf.base) && self.base == oldSelf.base : !has(oldSelf.base))
                && (has(self.head) ? has(oldSelf.head) && self.head == oldSelf.head
                : !has(oldSelf.head)) && (has(self.profile) ? has(oldSelf.profile)
                && self.profile == oldSelf.profile : !has(oldSelf.profile)) && (has(self.rigor)
                ? has(oldSelf.rigor) && self.rigor == oldSelf.rigor : !has(oldSelf.rigor))
                && (has(self.mode) ? has(oldSelf.mode) && self.mode == oldSelf.mode
                : !has(oldSelf.mode)) && (has(self.specs) ? has(oldSelf.specs) &&
                self.specs == oldSelf.specs : !has(oldSelf.specs)) && (has(self.author)
                ? has(oldSelf.author) && self.author == oldSelf.author : !has(oldSelf.author))'
            - message: cancel is final; create another ReviewRun
              rule: '!oldSelf.?cancel.orValue(false) || self.?cancel.orValue(false)'
          status:
            default:
              observedGeneration: -1
            description: status is the run's progress and result.
            properties:
              attention:
                description: attention lists the gravest things that keep the change
                  from being MergeReady.
                items:
                  maxLength: 1000
                  type: string
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              budget:
                description: budget is the run's account of tokens.
                properties:
                  debited:
                    description: |-
                      debited is how much the gateway has drawn. It draws before it calls a model and
                      never past the limit. What a restart leaves unspent stays drawn.
                    format: int64
                    type: integer
                  estimate:
                    description: estimate is about what the review takes. It is known
                      once the change is prepared.
                    format: int64
                    type: integer
                  limit:
                    description: limit is the profile's tokensPerRun.
                    format: int64
                    type: integer
                  spent:
                    description: spent is the input and output tokens of the finished
                      tasks.
                    format: int64
                    type: integer
                required:
                - debited
                - limit
                - spent
                type: object
              change:
                description: change is what prepare pinned.
                properties:
                  base:
                    description: base is the commit that the rules come from.
                    maxLength: 64
                    type: string
                  head:
                    description: head is the commit under review.
                    maxLength: 64
                    type: string
                  mergeBase:
                    description: mergeBase is the commit that head is compared with.
                    maxLength: 64
                    type: string
                  rigor:
                    description: rigor is the rigor in force.
                    enum:
                    - Production
                    - Prototype
                    - PoC
                    type: string
                  rigorFrom:
                    description: rigorFrom says who chose it.
                    enum:
                    - Run
                    - Rules
                    - Default
                    type: string
                  slices:
                    description: slices is how many slices the change has.
                    format: int32
                    type: integer
                required:
                - base
                - head
                - mergeBase
                - rigor
                - rigorFrom
                - slices
                type: object
              clocks:
                description: clocks measure the time that counts toward the run's
                  timeouts.
                properties:
                  wait:
                    description: |-
                      wait runs while the run waits at its present gate or, before it starts, for a
                      missing profile, repository or Secret.
                    properties:
                      elapsed:
                        description: elapsed is the time measured until it was last
                          stopped.
                        maxLength: 32
                        type: string
                      since:
                        description: since is when it was last started. It is unset
                          while it is stopped.
                        format: date-time
                        type: string
                    type: object
                  work:
                    description: work runs while the run prepares and reviews.
                    properties:
                      elapsed:
                        description: elapsed is the time measured until it was last
                          stopped.
                        maxLength: 32
                        type: string
                      since:
                        description: since is when it was last started. It is unset
                          while it is stopped.
                        format: date-time
                        type: string
                    type: object
                type: object
              completionTime:
                description: completionTime is when the run became final.
                format: date-time
                type: string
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
              cost:
                description: cost is what the tokens cost, by the prices in the profile.
                maxLength: 32
                type: string
              coverage:
                description: coverage accounts for every changed file.
                properties:
                  failed:
                    description: failed is how many needed reading and were not read.
                    format: int32
                    type: integer
                  files:
                    description: files is how many files changed.
                    format: int32
                    type: integer
                  notReviewed:
                    description: notReviewed lists up to 50 files with their reasons,
                      the failed ones first.
                    items:
                      description: FileStatus says why a file was not reviewed.
                      properties:
                        path:
                          description: path is the file's path.
                          maxLength: 1000
                          type: string
                        reason:
                          description: reason says why.
                          maxLength: 1000
                          type: string
                        state:
                          description: state is what became of it.
                          enum:
                          - Skipped
                          - Failed
                          type: string
                      required:
                      - path
                      - reason
                      - state
                      type: object
                    maxItems: 50
                    type: array
                    x-kubernetes-list-type: atomic
                  reused:
                    description: reused is how many of those an earlier run of the
                      series read.
                    format: int32
                    type: integer
                  reviewed:
                    description: reviewed is how many a model read in full.
                    format: int32
                    type: integer
                  skipped:
                    description: skipped is how many need no reading, such as binaries.
                    format: int32
                    type: integer
                required:
                - failed
                - files
                - reused
                - reviewed
                - skipped
                type: object
              decisions:
                description: |-
                  decisions holds the first decision on each gate. It stands even if the
                  annotation is removed.
                items:
                  description: GateDecision is how a gate was closed.
                  properties:
                    by:
                      description: by is the user who decided, as the API server knows
                        them. A timeout has none.
                      maxLength: 1000
                      type: string
                    decision:
                      description: decision is what was decided.
                      enum:
                      - Approved
                      - Rejected
                      - TimedOut
                      type: string
                    gate:
                      description: gate is the gate's name.
                      enum:
                      - spend
                      - publish
                      - verdict
                      type: string
                    reason:
                      description: reason is what the decider said, in the annotation
                        assay.dev/reason.
                      maxLength: 1000
                      type: string
                    time:
                      description: time is when the decision was recorded.
                      format: date-time
                      type: string
                  required:
                  - decision
                  - gate
                  - time
                  type: object
                maxItems: 3
                type: array
                x-kubernetes-list-map-keys:
                - gate
                x-kubernetes-list-type: map
              evidence:
                description: |-
                  evidence lists each source of evidence, recorded before any spending, and then each
                  lane and what it had to do without.
                items:
                  description: EvidenceSource is one entry of the evidence manifest.
                  properties:
                    name:
                      description: name is the source's name.
                      maxLength: 128
                      type: string
                    reason:
                      description: reason says why.
                      maxLength: 1000
                      type: string
                    required:
                      description: required is true if the reviewer does not run while
                        the source is Missing.
                      type: boolean
                    state:
                      description: state says how much of it there is.
                      enum:
                      - Available
                      - Partial
                      - Missing
                      type: string
                  required:
                  - name
                  - state
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-list-type: atomic
              findings:
                description: findings counts the findings, also those that have no
                  ReviewFinding.
                properties:
                  critical:
                    description: critical counts the open Critical findings.
                    format: int32
                    type: integer
                  dismissed:
                    description: dismissed counts those that a person rejected.
                    format: int32
                    type: integer
                  dropped:
                    description: |-
                      dropped counts a model's claims that could not be tied to the code. They are
                      not among the total.
                    format: int32
                    type: integer
                  fixed:
                    description: fixed counts those of earlier runs whose code changed
                      and was reviewed again.
                    format: int32
                    type: integer
                  nitpick:
                    description: nitpick counts the open Nitpicks.
                    format: int32
                    type: integer
                  omitted:
                    description: |-
                      omitted counts those past the limit of 500 ReviewFindings. They are the least
                      severe, and still count in the verdict.
                    format: int32
                    type: integer
                  open:
                    description: open counts those that still stand. The four severities
                      divide it.
                    format: int32
                    type: integer
                  refuted:
                    description: refuted counts those that the verifier proved wrong.
                    format: int32
                    type: integer
                  resolved:
                    description: resolved counts those that a person marked as dealt
                      with.
                    format: int32
                    type: integer
                  suggestion:
                    description: suggestion counts the open Suggestions.
                    format: int32
                    type: integer
                  total:
                    description: total counts all findings, in any state.
                    format: int32
                    type: integer
                  warning:
                    description: warning counts the open Warnings.
                    format: int32
                    type: integer
                  withheld:
                    description: |-
                      withheld counts remarks that a reviewer held to be true, but of no help. They are
                      not among the total.
                    format: int32
                    type: integer
                required:
                - critical
                - dismissed
                - dropped
                - fixed
                - nitpick
                - omitted
                - open
                - refuted
                - resolved
                - suggestion
                - total
                - warning
                - withheld
                type: object
              gate:
                description: |-
                  gate is the gate that is open now. Decide it by annotating the run with
                  approve.assay.dev/GATE or reject.assay.dev/GATE, set to your user name.
                enum:
                - spend
                - publish
                - verdict
                type: string
              observedGeneration:
                description: |-
                  observedGeneration is the generation that the status describes. It is -1
                  until the controller has seen the object.
                format: int64
                type: integer
              phase:
                description: |-
                  phase sums up where the run is. Publishing lasts while its findings are being
                  written. Succeeded means MergeReady or approved; Failed means Blocked, rejected
                  or not reviewed. Those two and Cancelled are final.
                enum:
                - Pending
                - Preparing
                - Reviewing
                - AwaitingApproval
                - Publishing
                - Succeeded
                - Failed
                - Cancelled
                type: string
              profile:
                description: profile is the name of the profile that the run pinned.
                maxLength: 253
                type: string
              publication:
                description: publication is set for a run of a pull request or a watched
                  branch.
                properties:
                  failures:
                    description: failures counts the attempts that failed in a row.
                    format: int32
                    type: integer
                  head:
                    description: head is the commit that the forge named.
                    maxLength: 64
                    type: string
                  retryTime:
                    description: retryTime is when the next attempt is made.
                    format: date-time
                    type: string
                  sent:
                    description: sent is the ID of the last webhook that was delivered.
                    maxLength: 64
                    type: string
                  told:
                    description: told is a digest of what was last published.
                    maxLength: 64
                    type: string
                required:
                - head
                type: object
              reason:
                description: |-
                  reason says in one word why the run is in its phase. The Ready condition has
                  the message.
                maxLength: 128
                type: string
              retried:
                description: retried is the value of the annotation assay.dev/retry
                  that the run last started under.
                maxLength: 256
                type: string
              startTime:
                description: startTime is when the run left the queue.
                format: date-time
                type: string
              tasks:
                description: tasks lists the run's first 100 tasks.
                items:
                  description: TaskStatus is one task of a run.
                  properties:
                    duration:
                      description: duration is how long the finished task took, from
                        the creation of its Job.
                      maxLength: 32
                      type: string
                    files:
                      description: files is how many files a slice has.
                      format: int32
                      type: integer
                    message:
                      description: message says what the slice changes, or why the
                        task failed or cannot start.
                      maxLength: 1000
                      type: string
                    name:
                      description: |-
                        name is the task's name: prepare, group, review-N for a slice, lint-NAME, agent-NAME,
                        consumers, spec or follow-up.
                      maxLength: 63
                      type: string
                    state:
                      description: state is where the task is.
                      enum:
                      - Pending
                      - Running
                      - Succeeded
                      - Failed
                      - Cancelled
                      type: string
                    usage:
                      description: usage is what the task asked of models.
                      properties:
                        cacheHits:
                          description: cacheHits counts requests that the reply cache
                            answered, at no cost.
                          format: int64
                          type: integer
                        cachedInputTokens:
                          description: cachedInputTokens counts prompt tokens that
                            the provider read from its cache.
                          format: int64
                          type: integer
                        calls:
                          description: calls counts requests that a model answered.
                          format: int64
                          type: integer
                        inputTokens:
                          description: inputTokens counts prompt tokens, cached ones
                            included.
                          format: int64
                          type: integer
                        outputTokens:
                          description: outputTokens counts answer tokens, reasoning
                            included.
                          format: int64
                          type: integer
                      required:
                      - cacheHits
                      - cachedInputTokens
                      - calls
                      - inputTokens
                      - outputTokens
                      type: object
                  required:
                  - name
                  - state
                  type: object
                maxItems: 100
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              usage:
                description: usage sums what the finished tasks asked of models.
                properties:
                  cacheHits:
                    description: cacheHits counts requests that the reply cache answered,
                      at no cost.
                    format: int64
                    type: integer
                  cachedInputTokens:
                    description: cachedInputTokens counts prompt tokens that the provider
                      read from its cache.
                    format: int64
                    type: integer
                  calls:
                    description: calls counts requests that a model answered.
                    format: int64
                    type: integer
                  inputTokens:
                    description: inputTokens counts prompt tokens, cached ones included.
                    format: int64
                    type: integer
                  outputTokens:
                    description: outputTokens counts answer tokens, reasoning included.
                    format: int64
                    type: integer
                required:
                - cacheHits
                - cachedInputTokens
                - calls
                - inputTokens
                - outputTokens
                type: object
              verdict:
                description: verdict is set once the review is over, unless the change
                  could not be reviewed.
                enum:
                - MergeReady
                - NeedsHuman
                - Blocked
                type: string
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .spec.repository
    - jsonPath: .spec.pullRequest
    - jsonPath: .status.phase
    - jsonPath: .status.verdict
    - jsonPath: .status.gate
    served: true
    storage: true
    subresources:
      status: {}
