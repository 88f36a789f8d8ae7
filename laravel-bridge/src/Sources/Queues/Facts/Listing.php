<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Facts;

/** Whether all of a connection's queues that hold jobs were found. */
final readonly class Listing
{
    /** @param ?string $reason Why not, as a sentence to show. */
    public function __construct(
        public string $connection,
        public ListingState $state,
        public ?string $reason = null,
    ) {}
}
