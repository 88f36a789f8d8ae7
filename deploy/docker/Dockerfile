# An official PHP image with the prebuilt queen_monitor extension. With a release's files in dist/, from the root of
# the repository:
#   docker build -f deploy/docker/Dockerfile --build-arg PHP_IMAGE=php:8.5-fpm -t php-queen-monitor .
ARG PHP_IMAGE=php:8.5-cli
FROM ${PHP_IMAGE}

RUN --mount=target=/source cd /source/dist \
    && platform=$(php -r 'require "../laravel-bridge/src/Console/Installation/Platform.php"; echo QueenMonitor\Console\Installation\Platform::ofThisPhp();') \
    && archive=$(ls -v php_queen_monitor-*_"$platform".zip | tail -n 1) \
    && grep -F "  $archive" SHA256SUMS | sha256sum -c \
    && php -r 'exit(copy("phar://$argv[1]/queen_monitor.so", ini_get("extension_dir") . "/queen_monitor.so") ? 0 : 1);' "$PWD/$archive"

# Without pcntl a Laravel worker neither enforces timeouts nor finishes its job on SIGTERM.
RUN if [ -e /etc/alpine-release ]; then apk add --no-cache libgcc; fi \
    && docker-php-ext-enable queen_monitor \
    && docker-php-ext-install pcntl \
    && php --ri queen_monitor
