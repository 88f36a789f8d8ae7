<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

readonly class Observation implements \JsonSerializable
{
    public function __construct(
        public Gathered $facts,
        public AlertConfig $config,
        /** @var list<string> From [`Watched`]. */
        public array $openBefore,
        /** @var list<array{string, string, ?string}> */
        public array $toldByOfficial = [],
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            facts: Gathered::from($json['facts']),
            config: AlertConfig::from($json['config']),
            openBefore: $json['open_before'],
            toldByOfficial: $json['told_by_official'] ?? [],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'facts' => $this->facts,
            'config' => $this->config,
            'open_before' => $this->openBefore,
            'told_by_official' => $this->toldByOfficial,
        ];
    }
}
