<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class JudgedClass implements \JsonSerializable
{
    public function __construct(
        public string $class,
        public Condition $condition,
        /** @var list<Finding> The condition is that of the first. */
        public array $findings,
        /** There is more to say of it than its figures do. */
        public bool $isNotable,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            class: $json['class'],
            condition: Condition::from($json['condition']),
            findings: array_map(Finding::from(...), $json['findings']),
            isNotable: $json['is_notable'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'class' => $this->class,
            'condition' => $this->condition,
            'findings' => $this->findings,
            'is_notable' => $this->isNotable,
        ];
    }
}
