<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class MonitoredTags implements \JsonSerializable
{
    public function __construct(
        /** @var list<string> */
        public array $monitored,
        /** The tag that was asked about, as it is shown. */
        public ?string $tag,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            monitored: $json['monitored'],
            tag: $json['tag'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'monitored' => $this->monitored,
            'tag' => $this->tag,
        ];
    }
}
