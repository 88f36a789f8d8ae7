<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** A list is empty where the place is this application's alone, such as a file in its own folder. */
final readonly class Applications implements \JsonSerializable
{
    public function __construct(
        /** @var list<ApplicationLine> */
        public array $store,
        /** @var list<ApplicationLine> */
        public array $history,
        /** Why the history's list could not be read. */
        public ?string $historyFault,
        /** Whether the change that was asked for made a difference. */
        public bool $changed,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            store: array_map(ApplicationLine::from(...), $json['store']),
            history: array_map(ApplicationLine::from(...), $json['history']),
            historyFault: $json['history_fault'] ?? null,
            changed: $json['changed'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'store' => $this->store,
            'history' => $this->history,
            'history_fault' => $this->historyFault,
            'changed' => $this->changed,
        ];
    }
}
