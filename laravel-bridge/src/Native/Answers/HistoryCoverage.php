<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class HistoryCoverage implements \JsonSerializable
{
    public function __construct(
        /** Set if other hosts share the store, but not the history: the name of the one host that it covers. */
        public ?string $onlyHost,
        /** From when it has each kind. Null while it is empty. */
        public ?string $successesSince,
        public ?string $failuresSince,
        /** How long each is kept, unless the history is full sooner. */
        public int $successDays,
        public int $failureDays,
        /** About how much it takes, and may. */
        public int $bytes,
        public int $maxBytes,
        /** @var list<Sampled> Classes whose plain successes were left out. */
        public array $sampled,
        /** @var list<GapLine> Attempts that were counted, but had no room on their host or were dropped there. */
        public array $gaps,
        /** @var list<Waiting> Hosts with attempts that have not reached it. They come if the host lives. */
        public array $waiting,
        /** Why this host could not add its own just now. */
        public ?string $writeFault,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            onlyHost: $json['only_host'] ?? null,
            successesSince: $json['successes_since'] ?? null,
            failuresSince: $json['failures_since'] ?? null,
            successDays: $json['success_days'],
            failureDays: $json['failure_days'],
            bytes: $json['bytes'],
            maxBytes: $json['max_bytes'],
            sampled: array_map(Sampled::from(...), $json['sampled']),
            gaps: array_map(GapLine::from(...), $json['gaps']),
            waiting: array_map(Waiting::from(...), $json['waiting']),
            writeFault: $json['write_fault'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'only_host' => $this->onlyHost,
            'successes_since' => $this->successesSince,
            'failures_since' => $this->failuresSince,
            'success_days' => $this->successDays,
            'failure_days' => $this->failureDays,
            'bytes' => $this->bytes,
            'max_bytes' => $this->maxBytes,
            'sampled' => $this->sampled,
            'gaps' => $this->gaps,
            'waiting' => $this->waiting,
            'write_fault' => $this->writeFault,
        ];
    }
}
