<?php

// Generated from the Rust answer types by bin/generate-answers. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Answers;

final readonly class FailedLine implements \JsonSerializable
{
    public function __construct(
        /** Its place among the rows that were given. */
        public int $row,
        public string $jobId,
        public string $class,
        public bool $isDamaged,
        public ?string $exception,
        public ?string $message,
        /** The id of its failure group. */
        public ?string $group,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            row: $json['row'],
            jobId: $json['job_id'],
            class: $json['class'],
            isDamaged: $json['is_damaged'],
            exception: $json['exception'] ?? null,
            message: $json['message'] ?? null,
            group: $json['group'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'row' => $this->row,
            'job_id' => $this->jobId,
            'class' => $this->class,
            'is_damaged' => $this->isDamaged,
            'exception' => $this->exception,
            'message' => $this->message,
            'group' => $this->group,
        ];
    }
}
