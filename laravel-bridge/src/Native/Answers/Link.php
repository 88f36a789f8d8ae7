<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** The dashboard's page that explains a finding. */
final readonly class Link implements \JsonSerializable
{
    public function __construct(
        public string $page,
        /** @var array<array-key, string> */
        public array $query,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            page: $json['page'],
            query: $json['query'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'page' => $this->page,
            'query' => (object) $this->query,
        ];
    }
}
