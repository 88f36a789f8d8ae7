<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class ClassStates implements \JsonSerializable
{
    public function __construct(
        /** @var list<JudgedClass> Those that are shown, and any other that runs or has a finding. The gravest first. */
        public array $classes,
        /** @var list<array{string, string}> Queues that a state depends on, and that were not measured. Measure them, and ask again. */
        public array $unmeasured,
        /** @var list<string> Why the filter, or a part of it, matches nothing. */
        public array $notes,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            classes: array_map(JudgedClass::from(...), $json['classes']),
            unmeasured: $json['unmeasured'],
            notes: $json['notes'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'classes' => $this->classes,
            'unmeasured' => $this->unmeasured,
            'notes' => $this->notes,
        ];
    }
}
