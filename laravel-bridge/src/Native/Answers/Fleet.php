<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** The living hosts in brief. Its cost does not grow with their workers. */
final readonly class Fleet implements \JsonSerializable
{
    public function __construct(
        /** @var list<QueueLine> Every queue that has been worked. */
        public array $queues,
        /** There are more than can be remembered, so the ones idle longest are missing. */
        public bool $queuesCapped,
        /** @var list<HostLine> */
        public array $hosts,
        /** Null if no worker has ever published. Once all are gone it may be up to a minute too high. */
        public ?int $lastPublishAgeSeconds,
        /** That was too long ago for the figures to be called current. */
        public bool $isSilent,
        /** How long sent numbers have waited to be added up, if that is longer than it should be. */
        public ?int $behindSeconds,
        /** Why these figures may not describe the present. */
        public ?Stale $stale,
        public int $dropped,
        public int $unreadable,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            queues: array_map(QueueLine::from(...), $json['queues']),
            queuesCapped: $json['queues_capped'],
            hosts: array_map(HostLine::from(...), $json['hosts']),
            lastPublishAgeSeconds: $json['last_publish_age_seconds'] ?? null,
            isSilent: $json['is_silent'],
            behindSeconds: $json['behind_seconds'] ?? null,
            stale: isset($json['stale']) ? Stale::from($json['stale']) : null,
            dropped: $json['dropped'],
            unreadable: $json['unreadable'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'queues' => $this->queues,
            'queues_capped' => $this->queuesCapped,
            'hosts' => $this->hosts,
            'last_publish_age_seconds' => $this->lastPublishAgeSeconds,
            'is_silent' => $this->isSilent,
            'behind_seconds' => $this->behindSeconds,
            'stale' => $this->stale,
            'dropped' => $this->dropped,
            'unreadable' => $this->unreadable,
        ];
    }
}
