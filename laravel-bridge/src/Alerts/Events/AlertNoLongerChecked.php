<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

use QueenMonitor\Alerts\Kind;

/** An incident that was reported has ended without a recovery, as when its threshold was removed. */
final readonly class AlertNoLongerChecked
{
    public function __construct(
        public Kind $kind,
        public string $subject,
        public int $seconds,
    ) {}
}
