# The same files as in `make image`: hack/rootfs.sh assembles both.
FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN --mount=type=cache,target=/root/.cache/go-build make rootfs

FROM scratch
COPY --from=build /src/dist/rootfs/ /
ENV PATH=/usr/local/bin:/usr/bin
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/assay"]
