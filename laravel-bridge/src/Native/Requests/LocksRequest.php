<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\LockReport> */
final readonly class LocksRequest extends Request
{
    public function __construct(
        /** @var list<HeldLock> */
        public array $held,
        /** These are all that are held, so any others are forgotten. */
        public bool $isWhole,
        /** In seconds since 1970. */
        public int $beganAt,
        /** @var list<SearchedQueue> */
        public array $queues = [],
        /** Why there may be queues with jobs that are not among those. */
        public ?string $unlistedBecause = null,
    ) {}

    public function name(): string
    {
        return 'locks';
    }

    public function needs(): Needs
    {
        return Needs::Figures;
    }

    public function answer(string $text): Answers\LockReport
    {
        return Answers\LockReport::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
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
