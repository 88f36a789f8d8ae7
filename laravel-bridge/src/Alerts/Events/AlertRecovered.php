<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

use QueenMonitor\Alerts\Kind;

/** An incident that was reported is over, `$seconds` after its first alert. */
final readonly class AlertRecovered
{
    public function __construct(
        public Kind $kind,
        public string $subject,
        public int $seconds,
    ) {}
}
