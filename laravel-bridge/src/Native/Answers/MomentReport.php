<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class MomentReport implements \JsonSerializable
{
    public function __construct(
        /** @var list<QueueThen> The deepest first. */
        public array $queues,
        public WorkersReport $workers,
        /** @var list<string> What all of it lacks. */
        public array $notes,
        /** Null if the history does not reach that moment. */
        public ?HistoryCoverage $coverage,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            queues: array_map(QueueThen::from(...), $json['queues']),
            workers: WorkersReport::from($json['workers']),
            notes: $json['notes'],
            coverage: isset($json['coverage']) ? HistoryCoverage::from($json['coverage']) : null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'queues' => $this->queues,
            'workers' => $this->workers,
            'notes' => $this->notes,
            'coverage' => $this->coverage,
        ];
    }
}
