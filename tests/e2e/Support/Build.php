<?php

declare(strict_types=1);

namespace Tests\Support;

/** An extension and the package that belongs to it. */
enum Build
{
    /** This checkout's. */
    case Current;

    /** The first release's, which stores format 1. bin/earlier-release makes both from git history. */
    case First;

    case Last;

    /** The checkout that it is built in. */
    public function root(): string
    {
        static $folders = [];
        $command = [Testbed::root() . '/bin/earlier-release', strtolower($this->name)];

        return $this === self::Current
            ? Testbed::root()
            : ($folders[$this->name] ??= trim(Process::run($command, seconds: 3600)->succeeded()->output()));
    }

    /** The variables that make PHP load its extension. The tests themselves run with the current one. */
    public function extensionEnv(): array
    {
        return $this === self::Current ? [] : ['PHP_INI_SCAN_DIR' => $this->root() . '/target/php-8.5/ini'];
    }
}
