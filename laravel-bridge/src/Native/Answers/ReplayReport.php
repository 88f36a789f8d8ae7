<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** What a report says of its time. */
final readonly class ReplayReport implements \JsonSerializable
{
    public function __construct(
        public string $connection,
        public string $queue,
        /** @var '1h'|'6h'|'24h'|'7d'|'30d'|null Null if a range was asked for. */
        public ?string $window,
        /** The range that the figures are of. */
        public ?Range $range,
        /** Why that is not the one that was asked for. */
        public ?string $rangeNote,
        public float $waitSeconds,
        /** That waited or ran in the range. */
        public int $attempts,
        /** The fewest with which none waits longer. Null without attempts. */
        public ?int $workersNeeded,
        /** That in a sentence. */
        public string $answer,
        /** What really happened. */
        public ?float $longestWaitSeconds,
        public int $mostAtOnce,
        /** What each attempt is charged beside its runtime. */
        public float $betweenJobsMs,
        /** @var list<ReplayTrial> For a few numbers of workers, fewest first. */
        public array $trials,
        /** @var list<string> */
        public array $assumptions,
        public HistoryCoverage $coverage,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            connection: $json['connection'],
            queue: $json['queue'],
            window: $json['window'] ?? null,
            range: isset($json['range']) ? Range::from($json['range']) : null,
            rangeNote: $json['range_note'] ?? null,
            waitSeconds: $json['wait_seconds'],
            attempts: $json['attempts'],
            workersNeeded: $json['workers_needed'] ?? null,
            answer: $json['answer'],
            longestWaitSeconds: $json['longest_wait_seconds'] ?? null,
            mostAtOnce: $json['most_at_once'],
            betweenJobsMs: $json['between_jobs_ms'],
            trials: array_map(ReplayTrial::from(...), $json['trials']),
            assumptions: $json['assumptions'],
            coverage: HistoryCoverage::from($json['coverage']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'connection' => $this->connection,
            'queue' => $this->queue,
            'window' => $this->window,
            'range' => $this->range,
            'range_note' => $this->rangeNote,
            'wait_seconds' => $this->waitSeconds,
            'attempts' => $this->attempts,
            'workers_needed' => $this->workersNeeded,
            'answer' => $this->answer,
            'longest_wait_seconds' => $this->longestWaitSeconds,
            'most_at_once' => $this->mostAtOnce,
            'between_jobs_ms' => $this->betweenJobsMs,
            'trials' => $this->trials,
            'assumptions' => $this->assumptions,
            'coverage' => $this->coverage,
        ];
    }
}
