<?php

declare(strict_types=1);

namespace Tests\Support;

/** An extension and the package that belongs to it. */
enum Build
{
    /** This checkout's. */
    case Current;

    /** The last release's, which bin/earlier-release makes from git history. */
    case Released;

    /** The checkout that it is built in. */
    public function root(): string
    {
        static $released = null;

        return $this === self::Current
            ? Testbed::root()
            : ($released ??= trim(
                Process::run([Testbed::root() . '/bin/earlier-release'], seconds: 3600)->succeeded()->output(),
            ));
    }

    /** The variables that make PHP load its extension. The tests themselves run with the current one. */
    public function extensionEnv(): array
    {
        return $this === self::Current ? [] : ['PHP_INI_SCAN_DIR' => $this->root() . '/target/php-8.5/ini'];
    }
}
