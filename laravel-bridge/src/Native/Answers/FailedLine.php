<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class FailedLine implements \JsonSerializable
{
    public function __construct(
        /** Its place among the rows that were given. */
        public int $row,
        public string $jobId,
        public string $class,
        public bool $isDamaged,
        /** How many links of its chain wait for it to succeed, if any do and that is known. */
        public ?int $laterLinks,
        /** Why it may or may not match. No action takes such a job. */
        public ?string $doubt,
        /** Why a retry would do its work twice. Only for a preview. */
        public ?string $doneAlready,
        public ?string $exception,
        public ?string $message,
        /** The message without its ids, and without those and any number that may be an HTTP error. */
        public ?string $pattern,
        public ?string $shape,
        public ?string $failedAt,
        /** False if `failed_at` is one of several readings. */
        public bool $isTimeSure,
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
            laterLinks: $json['later_links'] ?? null,
            doubt: $json['doubt'] ?? null,
            doneAlready: $json['done_already'] ?? null,
            exception: $json['exception'] ?? null,
            message: $json['message'] ?? null,
            pattern: $json['pattern'] ?? null,
            shape: $json['shape'] ?? null,
            failedAt: $json['failed_at'] ?? null,
            isTimeSure: $json['is_time_sure'],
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
            'later_links' => $this->laterLinks,
            'doubt' => $this->doubt,
            'done_already' => $this->doneAlready,
            'exception' => $this->exception,
            'message' => $this->message,
            'pattern' => $this->pattern,
            'shape' => $this->shape,
            'failed_at' => $this->failedAt,
            'is_time_sure' => $this->isTimeSure,
            'group' => $this->group,
        ];
    }
}
