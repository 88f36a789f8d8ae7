<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class RepeatCrasher implements \JsonSerializable
{
    public function __construct(
        public string $jobId,
        public ?string $class,
        public int $crashes,
        /** Its `causes` for a person. */
        public string $summary,
        /** @var list<CrashCause> Most crashes first. */
        public array $causes,
        public string $lastSeen,
        /** Known while it is one of its group's samples. */
        public ?string $connection,
        public ?string $queue,
        /** No later attempt has ended it. It may still have been removed by hand. */
        public bool $unfinished,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            jobId: $json['job_id'],
            class: $json['class'] ?? null,
            crashes: $json['crashes'],
            summary: $json['summary'],
            causes: array_map(CrashCause::from(...), $json['causes']),
            lastSeen: $json['last_seen'],
            connection: $json['connection'] ?? null,
            queue: $json['queue'] ?? null,
            unfinished: $json['unfinished'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'job_id' => $this->jobId,
            'class' => $this->class,
            'crashes' => $this->crashes,
            'summary' => $this->summary,
            'causes' => $this->causes,
            'last_seen' => $this->lastSeen,
            'connection' => $this->connection,
            'queue' => $this->queue,
            'unfinished' => $this->unfinished,
        ];
    }
}
