<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class ActionListing implements \JsonSerializable
{
    public function __construct(
        /** @var list<ActionLine> Newest first. */
        public array $actions,
        /** Give it as `before` for the next page. */
        public ?string $next,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            actions: array_map(ActionLine::from(...), $json['actions']),
            next: $json['next'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'actions' => $this->actions,
            'next' => $this->next,
        ];
    }
}
