<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** What a report says of its time. */
final readonly class TopReport implements \JsonSerializable
{
    public function __construct(
        /** As the tags spell it. */
        public string $by,
        /** @var '1h'|'6h'|'24h'|'7d'|'30d'|null Null if a range was asked for. */
        public ?string $window,
        /** The range that the figures are of. */
        public ?Range $range,
        /** Why that is not the one that was asked for. */
        public ?string $rangeNote,
        /** @var list<TopRow> Most worker time first. */
        public array $rows,
        /** Of all attempts of that time, queue and class, with such a tag or without. */
        public int $attempts,
        public float $workerSeconds,
        /** The attempts and worker time of this kind's values that are not among the rows. */
        public int $otherAttempts,
        public float $otherWorkerSeconds,
        /** By how much a row's worker time can be too low. With 0, every figure is exact. */
        public float $errorSeconds,
        /** @var list<string> The kinds that there are, in lower case. */
        public array $kinds,
        /** @var list<string> What is left out, or estimated. */
        public array $notes,
        public HistoryCoverage $coverage,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            by: $json['by'],
            window: $json['window'] ?? null,
            range: isset($json['range']) ? Range::from($json['range']) : null,
            rangeNote: $json['range_note'] ?? null,
            rows: array_map(TopRow::from(...), $json['rows']),
            attempts: $json['attempts'],
            workerSeconds: $json['worker_seconds'],
            otherAttempts: $json['other_attempts'],
            otherWorkerSeconds: $json['other_worker_seconds'],
            errorSeconds: $json['error_seconds'],
            kinds: $json['kinds'],
            notes: $json['notes'],
            coverage: HistoryCoverage::from($json['coverage']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'by' => $this->by,
            'window' => $this->window,
            'range' => $this->range,
            'range_note' => $this->rangeNote,
            'rows' => $this->rows,
            'attempts' => $this->attempts,
            'worker_seconds' => $this->workerSeconds,
            'other_attempts' => $this->otherAttempts,
            'other_worker_seconds' => $this->otherWorkerSeconds,
            'error_seconds' => $this->errorSeconds,
            'kinds' => $this->kinds,
            'notes' => $this->notes,
            'coverage' => $this->coverage,
        ];
    }
}
