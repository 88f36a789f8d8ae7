<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;

/** For the workers of one host. Times are seconds since 1970, by its clock. */
readonly class RollCallAnswer implements \JsonSerializable
{
    public function __construct(
        public string $host,
        /** Null if they count nothing. */
        public ?Answers\Vantage $vantage,
        public bool $hasExtension,
        /** @var list<string> */
        public array $queues,
        /** Of the one that started last. */
        public int $startedAt,
        public int $seenAt,
        public bool $hasStopped,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            host: $json['host'],
            vantage: isset($json['vantage']) ? Answers\Vantage::from($json['vantage']) : null,
            hasExtension: $json['has_extension'],
            queues: $json['queues'],
            startedAt: $json['started_at'],
            seenAt: $json['seen_at'],
            hasStopped: $json['has_stopped'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'host' => $this->host,
            'vantage' => $this->vantage,
            'has_extension' => $this->hasExtension,
            'queues' => $this->queues,
            'started_at' => $this->startedAt,
            'seen_at' => $this->seenAt,
            'has_stopped' => $this->hasStopped,
        ];
    }
}
