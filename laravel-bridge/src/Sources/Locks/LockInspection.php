<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Locks;

use QueenMonitor\Native\Requests\FailedDispatch;
use QueenMonitor\Native\Requests\HeldLock;
use QueenMonitor\Native\Requests\LocksRequest;
use QueenMonitor\Native\Requests\SearchedQueue;

/**
 * What one look found in the caches and the queues. It has the locks' keys and owners, so it is never shown or kept.
 *
 * @phpstan-type Held array{
 *     key: string, owner: string, expires_in_seconds: ?int, store: string, failed_dispatch?: ?FailedDispatch
 * }
 */
final readonly class LockInspection
{
    /**
     * @param list<Held> $held
     * @param list<SearchedQueue> $queues
     */
    public function __construct(
        public array $held,
        public bool $isWhole,
        private int $beganAt,
        private array $queues = [],
        private ?string $unlistedBecause = null,
    ) {}

    public function hasUnique(): bool
    {
        return array_filter($this->held, HeldLocks::isUnique(...)) !== [];
    }

    /** @param list<SearchedQueue> $queues */
    public function withQueues(array $queues, ?string $unlistedBecause): self
    {
        return new self($this->held, $this->isWhole, $this->beganAt, $queues, $unlistedBecause);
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

    public function request(): LocksRequest
    {
        return new LocksRequest($this->locks(), $this->isWhole, $this->beganAt, $this->queues, $this->unlistedBecause);
    }
}
