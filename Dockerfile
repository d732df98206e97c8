# The default target has the command alone. The target "models" adds torch, so that a worker can run a model itself.
FROM golang:1.26.8-bookworm AS build
WORKDIR /src
COPY . .
ARG VERSION=devel
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -X caravan/internal/base/version.release=$VERSION" -o /caravan ./cmd/caravan

FROM python:3.11.13-slim-bookworm AS models
RUN apt-get update && apt-get install -y --no-install-recommends curl && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home caravan && install -d -o caravan /opt/caravan
COPY --from=build /caravan /usr/local/bin/caravan
USER 10001
WORKDIR /home/caravan
# The machine that builds the image seldom has the GPU. For a smaller image, give --build-arg TORCH=cpu.
ARG TORCH=gpu
ENV CARAVAN_CACHE=/opt/caravan CARAVAN_TORCH_BUILD=$TORCH
# With an address set, setup leaves out the embedded ClickHouse.
RUN CARAVAN_CLICKHOUSE_ADDRESS=unused:9000 caravan setup
ENTRYPOINT ["caravan"]

# The binary needs glibc's loader, even without cgo.
FROM debian:12.11-slim AS caravan
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates curl && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home caravan
COPY --from=build /caravan /usr/local/bin/caravan
USER 10001
WORKDIR /home/caravan
ENTRYPOINT ["caravan"]
