<?php

// Generated from the Rust answer types by bin/generate-answers. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Answers;

/** The living hosts in brief. Its cost does not grow with their workers. */
final readonly class Fleet implements \JsonSerializable
{
    public function __construct(
        /** @var list<QueueLine> Every queue that was ever worked. */
        public array $queues,
        /** @var list<HostLine> */
        public array $hosts,
        /** Null if no worker has ever published. Once all are gone it may be up to a minute too high. */
        public ?int $lastPublishAgeSeconds,
        public int $dropped,
        public int $unreadable,
        /** @var list<int> When workers have seen `queue:restart` run, in seconds since 1970. */
        public array $restarts,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            queues: array_map(QueueLine::from(...), $json['queues']),
            hosts: array_map(HostLine::from(...), $json['hosts']),
            lastPublishAgeSeconds: $json['last_publish_age_seconds'] ?? null,
            dropped: $json['dropped'],
            unreadable: $json['unreadable'],
            restarts: $json['restarts'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'queues' => $this->queues,
            'hosts' => $this->hosts,
            'last_publish_age_seconds' => $this->lastPublishAgeSeconds,
            'dropped' => $this->dropped,
            'unreadable' => $this->unreadable,
            'restarts' => $this->restarts,
        ];
    }
}
