# shellcheck shell=bash
# Laravel, PHPUnit and Predis from Debian's archive, for machines that cannot reach Packagist.

unpack_debian_libraries() {
    local work mirror package
    work=$(mktemp -d)
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    mkdir -p "$work/lists/partial" "$work/cache/archives/partial" "$work/empty"
    touch "$work/status"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror forky main" >"$work/sources.list"

    # Private state throughout: the machine's own packages stay as they are.
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/empty"
        -o "Dir::State::Lists=$work/lists" -o "Dir::State::Status=$work/status" -o "Dir::Cache=$work/cache"
        -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=1)
    "${apt[@]}" update
    "${apt[@]}" install -y --download-only --no-install-recommends php-laravel-framework phpunit php-predis
    for package in "$work"/cache/archives/*_all.deb; do
        dpkg -x "$package" "$work/root"
    done

    mkdir -p "$LIBRARIES/vendor"
    cp -a "$work/root/usr/share/php" "$LIBRARIES/php"
    rm -rf "$work"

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
