FROM golang:1.26 AS build
COPY main.go .
RUN CGO_ENABLED=0 go build -o /agent main.go

FROM scratch
COPY --from=build /agent /usr/local/bin/agent
