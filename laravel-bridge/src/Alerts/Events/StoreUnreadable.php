<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

final readonly class StoreUnreadable
{
    public function __construct(
        public string $reason,
    ) {}
}
