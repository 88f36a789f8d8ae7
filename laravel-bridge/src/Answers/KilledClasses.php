<?php

// Generated from the Rust answer types by bin/generate-answers. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Answers;

final readonly class KilledClasses implements \JsonSerializable
{
    public function __construct(
        /** @var list<string> */
        public array $classes,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            classes: $json['classes'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'classes' => $this->classes,
        ];
    }
}
