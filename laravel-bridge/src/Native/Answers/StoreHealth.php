<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class StoreHealth implements \JsonSerializable
{
    public function __construct(
        /** Why it could not be read, or written. */
        public ?Diagnosis $readFault,
        public ?Diagnosis $writeFault,
        public int $series,
        /** Attempts counted under `(other)`, because the series were past their cap. */
        public int $attemptsPastSeriesCap,
        /** Those past the cap that kept their class, and lost only their queue. */
        public int $attemptsWithoutQueue,
        /** Series that gave up their place in the totals, or were pruned. */
        public int $seriesRetired,
        /** @var list<string> */
        public array $damagedKeys,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            readFault: isset($json['read_fault']) ? Diagnosis::from($json['read_fault']) : null,
            writeFault: isset($json['write_fault']) ? Diagnosis::from($json['write_fault']) : null,
            series: $json['series'],
            attemptsPastSeriesCap: $json['attempts_past_series_cap'],
            attemptsWithoutQueue: $json['attempts_without_queue'],
            seriesRetired: $json['series_retired'],
            damagedKeys: $json['damaged_keys'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'read_fault' => $this->readFault,
            'write_fault' => $this->writeFault,
            'series' => $this->series,
            'attempts_past_series_cap' => $this->attemptsPastSeriesCap,
            'attempts_without_queue' => $this->attemptsWithoutQueue,
            'series_retired' => $this->seriesRetired,
            'damaged_keys' => $this->damagedKeys,
        ];
    }
}
