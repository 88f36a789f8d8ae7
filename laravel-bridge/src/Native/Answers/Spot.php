<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Spot implements \JsonSerializable
{
    public function __construct(
        public string $function,
        /** The application's innermost function, if that is another. */
        public ?string $caller,
        /** The application's line that most of the samples had. */
        public ?string $place,
        public float $share,
        public int $samples,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            function: $json['function'],
            caller: $json['caller'] ?? null,
            place: $json['place'] ?? null,
            share: $json['share'],
            samples: $json['samples'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'function' => $this->function,
            'caller' => $this->caller,
            'place' => $this->place,
            'share' => $this->share,
            'samples' => $this->samples,
        ];
    }
}
