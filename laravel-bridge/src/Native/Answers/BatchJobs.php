<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class BatchJobs implements \JsonSerializable
{
    public function __construct(
        public int $running,
        /** Taken by a worker that is not running them any more. */
        public int $reserved,
        public int $waiting,
        public int $delayed,
        /** Later links in the chains of those four. */
        public int $chained,
        /** Among the failed jobs. */
        public int $failed,
        public int $behindFailed,
        /** They failed, and were then deleted or never stored. */
        public int $notKept,
        /** By a person, while they waited. */
        public int $removed,
        public int $gone,
        /** Not looked for, or not found by a search that may have missed them. */
        public int $unknown,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            running: $json['running'],
            reserved: $json['reserved'],
            waiting: $json['waiting'],
            delayed: $json['delayed'],
            chained: $json['chained'],
            failed: $json['failed'],
            behindFailed: $json['behind_failed'],
            notKept: $json['not_kept'],
            removed: $json['removed'],
            gone: $json['gone'],
            unknown: $json['unknown'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'running' => $this->running,
            'reserved' => $this->reserved,
            'waiting' => $this->waiting,
            'delayed' => $this->delayed,
            'chained' => $this->chained,
            'failed' => $this->failed,
            'behind_failed' => $this->behindFailed,
            'not_kept' => $this->notKept,
            'removed' => $this->removed,
            'gone' => $this->gone,
            'unknown' => $this->unknown,
        ];
    }
}
