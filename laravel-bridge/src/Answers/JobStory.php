<?php

// Generated from the Rust answer types by bin/generate-answers. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Answers;

final readonly class JobStory implements \JsonSerializable
{
    public function __construct(
        public string $jobId,
        public ?string $class,
        /** @var list<AttemptLine> In the order that they started. */
        public array $attempts,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            jobId: $json['job_id'],
            class: $json['class'] ?? null,
            attempts: array_map(AttemptLine::from(...), $json['attempts']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'job_id' => $this->jobId,
            'class' => $this->class,
            'attempts' => $this->attempts,
        ];
    }
}
