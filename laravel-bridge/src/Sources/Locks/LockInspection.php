<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Locks;

use QueenMonitor\Native\Requests\FailedDispatch;
use QueenMonitor\Native\Requests\HeldLock;
use QueenMonitor\Native\Requests\LocksRequest;
use QueenMonitor\Native\Requests\SearchedQueue;

/**
 * The locks that one search of the caches found. It has the locks' keys and owners, so it is never shown or kept.
 *
 * @phpstan-type Held array{
 *     key: string, owner: string, expires_in_seconds: ?int, store: string, failed_dispatch?: ?FailedDispatch
 * }
 */
final readonly class LockInspection
{
    /** @param list<Held> $held */
    public function __construct(
        public array $held,
        public bool $isWhole,
        private int $beganAt,
    ) {}

    public function hasUnique(): bool
    {
        return array_filter($this->held, HeldLocks::isUnique(...)) !== [];
    }

    /** @return list<HeldLock> */
    public function locks(): array
    {
        return array_map(
            static fn(array $lock): HeldLock => new HeldLock(
                $lock['key'],
                $lock['owner'],
                $lock['expires_in_seconds'],
                $lock['failed_dispatch'] ?? null,
            ),
            $this->held,
        );
    }

    /** @param list<SearchedQueue> $queues */
    public function request(array $queues = [], ?string $unlistedBecause = null): LocksRequest
    {
        return new LocksRequest($this->locks(), $this->isWhole, $this->beganAt, $queues, $unlistedBecause);
    }
}
