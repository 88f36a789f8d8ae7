<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

use RuntimeException;

/** A setting that has no default to fall back on. The message names it and the cure, and never a secret. */
final class InvalidSetting extends RuntimeException
{
    public function __construct(
        public readonly string $cause,
        public readonly string $cure = '',
    ) {
        parent::__construct(trim("{$cause} {$cure}"));
    }

    /** @return array{driver: string, reason: array{cause: string, cure: string}} In place of a server's settings. */
    public function forExtension(): array
    {
        return ['driver' => 'unusable', 'reason' => ['cause' => $this->cause, 'cure' => $this->cure]];
    }
}
