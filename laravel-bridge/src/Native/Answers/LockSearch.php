<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** What to search the queues for. */
final readonly class LockSearch implements \JsonSerializable
{
    public function __construct(
        /** @var list<string> What the unique locks' keys call their jobs. Without any, no queue need be read. */
        public array $jobNames,
        /** @var list<QueueName> Where their jobs were seen or sent. These must be read even if they seem empty. */
        public array $queues,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            jobNames: $json['job_names'],
            queues: array_map(QueueName::from(...), $json['queues']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'job_names' => $this->jobNames,
            'queues' => $this->queues,
        ];
    }
}
