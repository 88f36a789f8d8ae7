<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Health implements \JsonSerializable
{
    public function __construct(
        public SpoolHealth $spool,
        public StoreHealth $store,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            spool: SpoolHealth::from($json['spool']),
            store: StoreHealth::from($json['store']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'spool' => $this->spool,
            'store' => $this->store,
        ];
    }
}
