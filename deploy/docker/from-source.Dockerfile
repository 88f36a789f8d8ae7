# As Dockerfile, for a PHP that has no prebuilt binary. The tools that build the extension stay out of the image.
# From the root of the repository:
#   docker build -f deploy/docker/from-source.Dockerfile --build-arg PHP_IMAGE=php:8.5-fpm -t php-queen-monitor .
# PHP_IMAGE must be one of the Debian variants.
ARG PHP_IMAGE=php:8.5-cli

FROM rust:1.95-slim-bookworm AS rust

# The extension is tied to one PHP version, so it is built in the image that will load it.
FROM ${PHP_IMAGE} AS build
ENV RUSTUP_HOME=/usr/local/rustup CARGO_HOME=/usr/local/cargo
COPY --from=rust /usr/local/rustup /usr/local/rustup
COPY --from=rust /usr/local/cargo /usr/local/cargo
RUN apt-get update && apt-get install -y --no-install-recommends libclang-dev
WORKDIR /usr/src/queen-monitor
COPY Cargo.toml Cargo.lock config.m4 Makefile.frag ./
COPY crates crates
RUN phpize && ./configure && make

FROM ${PHP_IMAGE}
# Without pcntl a Laravel worker neither enforces timeouts nor finishes its job on SIGTERM.
RUN --mount=from=build,source=/usr/src/queen-monitor/modules,target=/modules \
    cp /modules/queen_monitor.so "$(php-config --extension-dir)" \
    && docker-php-ext-enable queen_monitor \
    && docker-php-ext-install pcntl \
    && php --ri queen_monitor
