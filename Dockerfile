FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION
RUN mkdir /data && CGO_ENABLED=0 go build -trimpath -o /flowledger \
    -ldflags "-s -w -X github.com/flowledger/flowledger/internal/base/release.version=${VERSION}" ./cmd/flowledger

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /flowledger /usr/local/bin/flowledger
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532
ENV FLOWLEDGER_DATA=/data FLOWLEDGER_LISTEN=0.0.0.0:8080
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=6s --start-period=60s CMD ["flowledger", "ready"]
ENTRYPOINT ["flowledger"]
CMD ["serve"]
