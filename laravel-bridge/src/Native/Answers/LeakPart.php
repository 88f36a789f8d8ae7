<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** A class's first attempt, which loads code and fills caches, is left out. */
final readonly class LeakPart implements \JsonSerializable
{
    public function __construct(
        /** A class, `(between jobs)` or `(unclear)`. */
        public string $source,
        public int $bytes,
        public int $attempts,
        /** @var list<string> Of an unclear one: the sources that it lies among. */
        public array $suspects,
        /** PHP's collector has not looked at most of it yet. */
        public bool $mayBeGarbage,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            source: $json['source'],
            bytes: $json['bytes'],
            attempts: $json['attempts'],
            suspects: $json['suspects'],
            mayBeGarbage: $json['may_be_garbage'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'source' => $this->source,
            'bytes' => $this->bytes,
            'attempts' => $this->attempts,
            'suspects' => $this->suspects,
            'may_be_garbage' => $this->mayBeGarbage,
        ];
    }
}
