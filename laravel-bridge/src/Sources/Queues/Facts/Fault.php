<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Facts;

/** Something wrong that belongs to no single queue's row. */
final readonly class Fault
{
    public function __construct(
        public string $subject,
        public string $message,
        public string $cure,
    ) {}
}
