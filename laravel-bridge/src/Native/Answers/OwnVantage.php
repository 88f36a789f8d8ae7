<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class OwnVantage implements \JsonSerializable
{
    public function __construct(
        /** Null if the settings name no store. */
        public ?Vantage $vantage,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            vantage: isset($json['vantage']) ? Vantage::from($json['vantage']) : null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'vantage' => $this->vantage,
        ];
    }
}
