<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\Sight> */
final readonly class SightRequest extends Request
{
    public function __construct(
        public string $window = '1h',
        /** @var list<JobTrace> The newest failed jobs that came from a queue, oldest first. */
        public array $failed = [],
        /** Older ones were not read. */
        public bool $failedIsCut = false,
        /** @var ?list<MeasuredQueue> Null for a caller that does not measure queues. */
        public ?array $queues = null,
        /** @var list<JobTrace> Some of the jobs that are reserved on those. */
        public array $reserved = [],
        /** @var list<RollCallAnswer> */
        public array $rollCall = [],
        /** When `queue:restart` last ran. */
        public ?int $restartedAt = null,
        /** The cache, which has that signal and the roll call, is one that other hosts do not share. */
        public bool $cacheIsLocal = false,
    ) {}

    public function name(): string
    {
        return 'sight';
    }

    public function needs(): Needs
    {
        return Needs::Figures;
    }

    public function answer(string $text): Answers\Sight
    {
        return Answers\Sight::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'window' => $this->window,
            'failed' => $this->failed,
            'failed_is_cut' => $this->failedIsCut,
            'queues' => $this->queues,
            'reserved' => $this->reserved,
            'roll_call' => $this->rollCall,
            'restarted_at' => $this->restartedAt,
            'cache_is_local' => $this->cacheIsLocal,
        ];
    }
}
