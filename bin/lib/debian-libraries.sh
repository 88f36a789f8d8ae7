# shellcheck shell=bash
# What is unpacked from a newer Debian's archive. The machine's own packages stay as they are.

# Unpacks into $1 the packages that follow $2 and all that they need, of those whose file names match $2.
unpack_debian_packages() {
    local root=$1 files=$2 work mirror package
    shift 2
    work=$(mktemp -d)
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    mkdir -p "$work/lists/partial" "$work/cache/archives/partial" "$work/empty"
    touch "$work/status"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $SUITE main" >"$work/sources.list"

    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/empty"
        -o "Dir::State::Lists=$work/lists" -o "Dir::State::Status=$work/status" -o "Dir::Cache=$work/cache"
        -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=1)
    "${apt[@]}" update
    "${apt[@]}" install -y --download-only --no-install-recommends "$@"
    for package in "$work"/cache/archives/$files; do
        dpkg -x "$package" "$root"
    done
    rm -rf "$work"
}

# Laravel, PHPUnit and Predis, for machines that cannot reach Packagist.
unpack_debian_libraries() {
    local root
    root=$(mktemp -d)
    SUITE=forky unpack_debian_packages "$root" '*_all.deb' php-laravel-framework phpunit php-predis
    mkdir -p "$LIBRARIES/vendor"
    cp -a "$root/usr/share/php" "$LIBRARIES/php"
    rm -rf "$root"

    # Debian's autoloaders name their folder absolutely, and the framework looks for its config one level up.
    grep -rlF /usr/share/php "$LIBRARIES" | xargs sed -i "s#/usr/share/php#$LIBRARIES/php#g"
    ln -s php/Illuminate/config php/Illuminate/config-stubs "$LIBRARIES/"
    cat >"$LIBRARIES/vendor/autoload.php" <<PHP
<?php
set_include_path('$LIBRARIES/php');
require_once 'Illuminate/autoload.php';
require_once 'Predis/Autoloader.php';
Predis\\Autoloader::register();
PHP
}

# PHP 8.4 with pdo_mysql and phpredis, which the test bed's 8.5 lacks. It runs on the C library that comes with it.
unpack_debian_php() {
    local root=$DEBIAN_PHP_PREFIX/root bin=$DEBIAN_PHP_PREFIX/bin loader modules module
    mkdir -p "$root" "$bin" "$DEBIAN_PHP_PREFIX/etc"
    SUITE=trixie unpack_debian_packages "$root" '*.deb' php8.4-{cli,dev,curl,intl,mbstring,mysql,redis,sqlite3,xml}
    loader=$(find "$root/usr/lib" -name 'ld-linux*.so.*' -type f -print -quit)
    modules=$(find "$root/usr/lib/php" -name pdo.so -printf '%h' -quit)

    cp "$root/usr/bin/php8.4" "$bin/php"
    patchelf --set-interpreter "$loader" --force-rpath --set-rpath "${loader%/*}" "$bin/php"
    sed "s#^prefix=.*#prefix=\"$root/usr\"#" "$root/usr/bin/php-config8.4" >"$bin/php-config"
    chmod +x "$bin/php-config"
    {
        echo "extension_dir=\"$modules\""
        for module in mysqlnd pdo pdo_mysql pdo_sqlite ctype curl fileinfo iconv intl mbstring posix tokenizer xml dom \
            igbinary redis; do
            echo "extension=$module"
        done
    } >"$DEBIAN_PHP_PREFIX/etc/modules.ini"
}
