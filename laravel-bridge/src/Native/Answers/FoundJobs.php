<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class FoundJobs implements \JsonSerializable
{
    public function __construct(
        /** @var list<FoundJob> */
        public array $jobs,
        /** Some payload does not say whether its job is in a batch. */
        public bool $isUnsure,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            jobs: array_map(FoundJob::from(...), $json['jobs']),
            isUnsure: $json['is_unsure'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'jobs' => $this->jobs,
            'is_unsure' => $this->isUnsure,
        ];
    }
}
