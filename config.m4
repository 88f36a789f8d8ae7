dnl Cargo builds the extension (see Makefile.frag). This file finds the tools it needs and names any that is missing.

PHP_ARG_ENABLE([queen-monitor],
  [whether to enable Queen Monitor],
  [AS_HELP_STRING([--enable-queen-monitor], [Enable Queen Monitor])])

PHP_ARG_WITH([cargo],,
  [AS_HELP_STRING([--with-cargo=PATH], [Path to cargo, if it is neither on PATH nor in ~/.cargo/bin])],
  [yes],
  [no])

PHP_ARG_WITH([libclang],,
  [AS_HELP_STRING([--with-libclang=DIR], [Folder of libclang, if it is in no usual place])],
  [yes],
  [no])

AC_DEFUN([QUEEN_MONITOR_CHECK_PHP], [
  AC_MSG_CHECKING([for PHP 8.2 or later])
  queen_php_version=`$PHP_CONFIG --version`
  AC_MSG_RESULT([$queen_php_version])
  AS_VERSION_COMPARE([$queen_php_version], [8.2],
    [AC_MSG_ERROR([Queen Monitor needs PHP 8.2 or later, and $PHP_CONFIG belongs to PHP $queen_php_version.
Run the phpize of a newer PHP, then ./configure --with-php-config=PATH.])])
  AS_IF([test -x "$PHP_EXECUTABLE"], [],
    [AC_MSG_ERROR([The build needs PHP's command line, and $PHP_EXECUTABLE is missing.
Install it (Debian, Ubuntu: apt-get install php-cli).])])
  AC_PATH_PROG([QUEEN_PHP_CONFIG], [$PHP_CONFIG], [$PHP_CONFIG])
])

AC_DEFUN([QUEEN_MONITOR_CHECK_RUST], [
  queen_rust_needed=`$SED -n 's/^rust-version = "\(.*\)"/\1/p' "$abs_srcdir/Cargo.toml"`

  dnl sudo and many Dockerfiles leave rustup's folder off PATH.
  AS_CASE([$PHP_CARGO],
    [yes|no], [AC_PATH_PROG([CARGO], [cargo], [], [$PATH:${CARGO_HOME:-$HOME/.cargo}/bin])],
    [AS_IF([test -d "$PHP_CARGO"], [CARGO=$PHP_CARGO/cargo], [CARGO=$PHP_CARGO])])
  AS_IF([test -f "$CARGO" && test -x "$CARGO"], [],
    [AC_MSG_ERROR([cargo was not found${CARGO:+ at $CARGO}.
Queen Monitor is built with Rust $queen_rust_needed or later: install it from https://rustup.rs.
If it is installed, put it on PATH (sudo resets PATH) or pass --with-cargo=PATH.])])

  queen_cargo_folder=`AS_DIRNAME(["$CARGO"])`
  AC_PATH_PROG([RUSTC], [rustc], [rustc], [$queen_cargo_folder:$PATH])
  AC_MSG_CHECKING([for Rust $queen_rust_needed or later])
  queen_rust_version=`"$RUSTC" --version 2>&AS_MESSAGE_LOG_FD | $SED -n 's/^rustc \([[0-9.]]*\).*/\1/p'`
  AC_MSG_RESULT([${queen_rust_version:-no}])
  AS_IF([test -z "$queen_rust_version"],
    [AC_MSG_ERROR([$RUSTC does not run (config.log has its message).
With rustup, choose a toolchain: rustup default stable. Under sudo, pass RUSTUP_HOME on.])])
  AS_VERSION_COMPARE([$queen_rust_version], [$queen_rust_needed],
    [AC_MSG_ERROR([Rust $queen_rust_version is too old: Queen Monitor needs $queen_rust_needed or later.
Run rustup update stable, or install Rust from https://rustup.rs.])])

  dnl rustup's musl toolchains link statically by default, and so cannot make a shared library.
  AS_IF(["$RUSTC" --print cfg | grep crt-static >/dev/null],
    [QUEEN_CARGO_ENV="$QUEEN_CARGO_ENV RUSTFLAGS='$RUSTFLAGS -C target-feature=-crt-static'"])
])

dnl The places are those where the binding generator will look.
AC_DEFUN([QUEEN_MONITOR_CHECK_LIBCLANG], [
  AC_MSG_CHECKING([for libclang])
  AS_CASE([$PHP_LIBCLANG], [yes|no], [], [LIBCLANG_PATH=$PHP_LIBCLANG])
  AS_IF([test -n "$LIBCLANG_PATH"], [
    AS_IF([test -f "$LIBCLANG_PATH"], [LIBCLANG_PATH=`AS_DIRNAME(["$LIBCLANG_PATH"])`])
    queen_folders=$LIBCLANG_PATH
    QUEEN_CARGO_ENV="$QUEEN_CARGO_ENV LIBCLANG_PATH='$LIBCLANG_PATH'"
  ], [
    queen_folders="`${LLVM_CONFIG_PATH:-llvm-config} --libdir 2>/dev/null`
      `echo "$LD_LIBRARY_PATH:$LIBRARY_PATH" | tr : ' '`
      `xcode-select --print-path 2>/dev/null | $SED 's|.*|&/usr/lib &/Toolchains/*/usr/lib|'`
      /usr/local/llvm*/lib* /usr/local/lib* /usr/local/lib*/* /usr/local/lib*/*/* /usr/lib* /usr/lib*/* /usr/lib*/*/*"
  ])
  queen_libclang=
  for queen_folder in $queen_folders; do
    for queen_file in "$queen_folder"/libclang.$QUEEN_LIBRARY_SUFFIX* "$queen_folder"/libclang-[[0-9]]*.so*; do
      AS_IF([test -f "$queen_file"], [queen_libclang=$queen_file; break 2])
    done
  done
  AC_MSG_RESULT([${queen_libclang:-no}])
  AS_IF([test -z "$queen_libclang"],
    [AC_MSG_ERROR([libclang was not found${LIBCLANG_PATH:+ in $LIBCLANG_PATH}. The build reads PHP's headers with it.
  Debian, Ubuntu: apt-get install libclang-dev
  Fedora, RHEL:   dnf install clang-devel
  Alpine:         apk add clang-dev
  macOS:          xcode-select --install
If it is installed, pass --with-libclang=DIR or set LIBCLANG_PATH.])])
])

if test "$PHP_QUEEN_MONITOR" != "no"; then
  AS_CASE([`uname -s`], [Darwin], [QUEEN_LIBRARY_SUFFIX=dylib], [QUEEN_LIBRARY_SUFFIX=so])

  QUEEN_CARGO_ENV=
  QUEEN_MONITOR_CHECK_PHP
  QUEEN_MONITOR_CHECK_RUST
  QUEEN_MONITOR_CHECK_LIBCLANG

  PHP_SUBST([CARGO])
  PHP_SUBST([RUSTC])
  PHP_SUBST([QUEEN_CARGO_ENV])
  PHP_SUBST([QUEEN_LIBRARY_SUFFIX])
  PHP_SUBST([QUEEN_PHP_CONFIG])

  dnl In place of PHP_NEW_EXTENSION, which would have libtool link C sources.
  PHP_MODULES="$PHP_MODULES \$(phplibdir)/queen_monitor.so"
  PHP_ADD_BUILD_DIR([modules])
  PHP_ADD_MAKEFILE_FRAGMENT([$abs_srcdir/Makefile.frag], [$abs_srcdir], [.])
fi
