<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Locks;

/**
 * What one look found in the caches and the queues. It has the locks' keys and owners, so it is never shown or kept.
 *
 * @phpstan-type Held array{
 *     key: string, owner: string, expires_in_seconds: ?int, store: string, failed_dispatch?: mixed
 * }
 */
final readonly class LockInspection
{
    /**
     * @param list<Held> $held
     * @param list<array<string, mixed>> $queues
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

    /** @param list<array<string, mixed>> $queues */
    public function withQueues(array $queues, ?string $unlistedBecause): self
    {
        return new self($this->held, $this->isWhole, $this->beganAt, $queues, $unlistedBecause);
    }

    /** @return array<string, mixed> */
    public function request(): array
    {
        return [
            'held' => $this->held,
            'is_whole' => $this->isWhole,
            'began_at' => $this->beganAt,
            'queues' => $this->queues,
            'unlisted_because' => $this->unlistedBecause,
        ];
    }
}
