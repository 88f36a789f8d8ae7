# shellcheck shell=bash
# What is unpacked from a newer Debian's archive. The machine's own packages stay as they are.

# Runs apt-get in the folder $1 on SUITE, and for PROCESSOR if that is set.
private_apt() {
    local work=$1 mirror processor=${PROCESSOR:-$(dpkg --print-architecture)}
    shift
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    mkdir -p "$work/lists/partial" "$work/cache/archives/partial" "$work/empty"
    touch "$work/status"
    echo "${KIND:-deb} [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $SUITE main" >"$work/sources.list"

    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/empty"
        -o "Dir::State::Lists=$work/lists" -o "Dir::State::Status=$work/status" -o "Dir::Cache=$work/cache"
        -o "APT::Architecture=$processor" -o "APT::Architectures=$processor"
        -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=1)
    "${apt[@]}" update
    (cd "$work" && "${apt[@]}" "$@")
}

# Unpacks into $1 the packages that follow $2 and all that they need, of those whose file names match $2.
unpack_debian_packages() {
    local root=$1 files=$2 work package
    shift 2
    work=$(mktemp -d)
    private_apt "$work" install -y --download-only --no-install-recommends "$@"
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

# Unpacks PHP $2 of SUITE into $1, with its headers, pdo_mysql and phpredis, which the test bed's 8.5 lacks.
unpack_debian_php() {
    local prefix=$1 version=$2 root=$1/root modules module
    rm -rf "$prefix"
    mkdir -p "$root" "$prefix/bin" "$prefix/etc"
    unpack_debian_packages "$root" '*.deb' "php$version"-{cli,dev,curl,intl,mbstring,mysql,redis,sqlite3,xml}
    modules=$(find "$root/usr/lib/php" -name pdo.so -printf '%h' -quit)

    sed "s#^prefix=.*#prefix=\"$root/usr\"#" "$root/usr/bin/php-config$version" >"$prefix/bin/php-config"
    chmod +x "$prefix/bin/php-config"
    {
        echo "extension_dir=\"$modules\""
        for module in mysqlnd pdo pdo_mysql pdo_sqlite ctype curl fileinfo iconv intl mbstring posix tokenizer xml dom \
            igbinary redis; do
            echo "extension=$module"
        done
    } >"$prefix/etc/modules.ini"

    # It runs on the C library that comes with it.
    local loader
    loader=$(find "$root" -name 'ld-linux*.so.*' -type f -print -quit)
    cp "$root/usr/bin/php$version" "$prefix/bin/php"
    patchelf --set-interpreter "$loader" --force-rpath --set-rpath "${loader%/*}:$root/usr/lib/$(basename "${loader%/*}")" \
        "$prefix/bin/php"
}

# No archive has a thread-safe PHP, so this builds a small one from Debian's source into $1.
build_thread_safe_php() {
    local work
    work=$(mktemp -d)
    SUITE=trixie KIND=deb-src private_apt "$work" source --download-only php8.4
    mkdir "$work/source"
    tar -xf "$work"/php8.4_*.orig.tar.xz -C "$work/source" --strip-components=1
    (
        cd "$work/source"
        ./configure --prefix="$1" --enable-zts --disable-{all,cgi,phpdbg,mbregex} --with-{iconv,openssl,pdo-sqlite} \
            --enable-{ctype,filter,mbstring,pcntl,pdo,posix,session,tokenizer} CFLAGS=-O0 &&
            make -j"$(nproc)" && make install
    ) >"$work/log" 2>&1 || die "PHP did not build: $(tail -n 20 "$work/log")"
    rm -rf "$work"
}
