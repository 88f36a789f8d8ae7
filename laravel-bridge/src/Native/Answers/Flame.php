<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Flame implements \JsonSerializable
{
    public function __construct(
        /** @var list<FlameBox> Callers before what they call. */
        public array $boxes,
        public bool $isZoomed,
        /** The share of all samples in which the search found something, folded frames included. */
        public ?float $foundShare,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            boxes: array_map(FlameBox::from(...), $json['boxes']),
            isZoomed: $json['is_zoomed'],
            foundShare: $json['found_share'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'boxes' => $this->boxes,
            'is_zoomed' => $this->isZoomed,
            'found_share' => $this->foundShare,
        ];
    }
}
