<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

readonly class FlameView implements \JsonSerializable
{
    public function __construct(
        /** The framework's inner frames are shown too. */
        public bool $unfolded = false,
        /** The id of the box that fills the width. */
        public ?string $zoom = null,
        /** Boxes whose function or place holds this are marked, whatever the case. */
        public ?string $find = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            unfolded: $json['unfolded'] ?? false,
            zoom: $json['zoom'] ?? null,
            find: $json['find'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'unfolded' => $this->unfolded,
            'zoom' => $this->zoom,
            'find' => $this->find,
        ];
    }
}
