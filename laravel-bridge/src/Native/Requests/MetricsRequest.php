<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<string> */
final readonly class MetricsRequest extends Request
{
    public function __construct(
        /** @var list<QueueProbe> */
        public array $probes = [],
        /** Set to add the `horizon_*` series. */
        public ?Horizon $horizon = null,
        /** The caller keeps a history, so a new series is first shown to it at zero. */
        public bool $byScraper = false,
        /** @var list<array{string, string}> Connections that take their jobs from another, as `failover` does, each with that other. Were they shown apart, one would have the backlog and the other the workers. */
        public array $aliases = [],
    ) {}

    public function name(): string
    {
        return 'metrics';
    }

    public function needs(): Needs
    {
        return Needs::Figures;
    }

    public function answer(string $text): string
    {
        return $text;
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'probes' => $this->probes,
            'horizon' => $this->horizon,
            'by_scraper' => $this->byScraper,
            'aliases' => $this->aliases,
        ];
    }
}
