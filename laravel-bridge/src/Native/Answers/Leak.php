<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** One worker's. The first three fields are those of its largest part. */
final readonly class Leak implements \JsonSerializable
{
    public function __construct(
        /** Or `(between jobs)`, or `(unclear)`. */
        public string $class,
        public int $bytes,
        public int $attempts,
        /** It is why the worker stopped at `--memory`, or died at `memory_limit`. */
        public bool $ranOut,
        /** @var list<LeakPart> Largest first. Empty from a host that tells only the largest. */
        public array $parts,
        /** All that the worker has gained since its first job began, loaded code and caches included. */
        public ?int $grownBytes,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            class: $json['class'],
            bytes: $json['bytes'],
            attempts: $json['attempts'],
            ranOut: $json['ran_out'],
            parts: array_map(LeakPart::from(...), $json['parts']),
            grownBytes: $json['grown_bytes'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'class' => $this->class,
            'bytes' => $this->bytes,
            'attempts' => $this->attempts,
            'ran_out' => $this->ranOut,
            'parts' => $this->parts,
            'grown_bytes' => $this->grownBytes,
        ];
    }
}
