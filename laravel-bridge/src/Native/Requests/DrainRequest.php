<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\BacklogReport> */
final readonly class DrainRequest extends Request
{
    public function __construct(
        public string $connection,
        public string $queue,
        /** @var list<QueueSample> Of it and of the backlogs ahead of it, where the driver can be looked into. */
        public array $samples,
        /** The time that `workers_needed` is for. */
        public int $withinSeconds,
        public int $nowMs,
        public KnownState $known,
        public Observation $seen,
    ) {}

    public function name(): string
    {
        return 'drain';
    }

    public function needs(): Needs
    {
        return Needs::Nothing;
    }

    public function answer(string $text): Answers\BacklogReport
    {
        return Answers\BacklogReport::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'connection' => $this->connection,
            'queue' => $this->queue,
            'samples' => $this->samples,
            'within_seconds' => $this->withinSeconds,
            'now_ms' => $this->nowMs,
            'known' => $this->known,
            'seen' => $this->seen,
        ];
    }
}
