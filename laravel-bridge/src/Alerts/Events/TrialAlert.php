<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** Raised by `queen:check --test`. */
final readonly class TrialAlert
{
    public function __construct(
        public string $host,
    ) {}
}
